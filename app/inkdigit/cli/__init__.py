"""The `inkdigit` command. Each subcommand imports what it needs as it runs, to start fast."""

import os
from typing import Any

import click

from inkdigit import extras
from inkdigit.cli import evaluating, recognising, serving, stored, training
from inkdigit.errors import UserError


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except UserError as error:
            raise click.ClickException(error.message) from None
        except ModuleNotFoundError as error:
            for extra, modules in extras.MODULES.items():
                if (error.name or "").partition(".")[0] in modules:
                    message = extras.missing(extra, "This command").message
                    raise click.ClickException(message) from None
            raise
        except MemoryError:
            raise click.ClickException("There is not enough memory.") from None
        except OSError as error:
            if isinstance(error, BrokenPipeError) or not error.strerror:
                raise
            raise click.ClickException(f"{error.filename or 'A file'}: {error.strerror}") from None


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
)
@click.version_option(package_name="inkdigit", prog_name="inkdigit")
def main() -> None:
    """Read handwritten digits, numbers and tables."""
    # Work is spread over processes; thread pools would only slow the start and fight for cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")


for _command in (
    serving.serve,
    serving.worker,
    serving.token,
    recognising.predict,
    recognising.read,
    evaluating.evaluate,
    training.train,
    training.study,
    stored.versions,
    stored.promote,
    stored.mat,
    stored.corrections,
    stored.backup,
):
    main.add_command(_command)
