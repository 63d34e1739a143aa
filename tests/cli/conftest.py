import subprocess

import pytest
from servers import INKDIGIT, environment_of


@pytest.fixture
def inkdigit(settings, tmp_path):
    def run(*arguments, status=0, command=(INKDIGIT,), **options):
        ended = subprocess.run(
            [*command, *arguments],
            env=environment_of(settings),
            cwd=tmp_path,
            capture_output=True,
            text=True,
            **options,
        )
        assert ended.returncode == status, ended.stderr
        assert "Traceback" not in ended.stderr
        return ended

    return run
