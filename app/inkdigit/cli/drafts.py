"""Files that are written whole or not at all."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO


class Draft:
    """A new file beside its target, with a name that says so: results.partial.csv."""

    def __init__(self, target: Path):
        self._target = target.resolve() if target.is_symlink() else target
        try:
            if self._target.exists() and not os.access(self._target, os.W_OK):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            self.path, self.file = _created_beside(self._target)
        except OSError as error:
            error.filename = str(target)
            raise
        if self._target.exists():
            shutil.copymode(self._target, self.path)

    def publish(self) -> None:
        """Takes the target's place in one step."""
        self.file.flush()
        os.fsync(self.file.fileno())
        self.file.close()
        self.path.replace(self._target)

    def discard(self) -> None:
        with suppress(OSError):  # on a full disk, closing fails as the writing did
            self.file.close()
        self.path.unlink(missing_ok=True)


@contextmanager
def written_whole(target: Path) -> Iterator[BinaryIO]:
    """Any failure or interruption leaves the target as it was, and nothing beside it."""
    draft = Draft(target)
    try:
        yield draft.file
        draft.publish()
    except BaseException:
        draft.discard()
        raise


def _created_beside(target: Path) -> tuple[Path, BinaryIO]:
    """What an earlier run left is someone's work too, so its name is passed over."""
    numbers = count(2)
    path = target.with_stem(f"{target.stem}.partial")
    while True:
        try:
            return path, path.open("xb")
        except FileExistsError:
            path = target.with_stem(f"{target.stem}.partial-{next(numbers)}")
