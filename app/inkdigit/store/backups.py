"""A checked copy of a data folder, made while it may be in use."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from inkdigit.errors import UserError
from inkdigit.settings import Settings
from inkdigit.store import versions
from inkdigit.store.database import Database, UnavailableError


def back_up(source: Settings, folder: Path) -> None:
    """The source is neither changed nor upgraded. Only its owner can read the copy."""
    if not source.has_store:
        raise UserError("no_store", f"There is nothing to back up in {source.folder}.")
    database, copy = Database(source, read_only=True), Settings(data_dir=str(folder))
    if not database.file:
        raise UserError("not_sqlite", "Back up a PostgreSQL database with pg_dump.")
    for path in (copy.database_file, copy.token_file):
        if path.exists():
            raise UserError("file_exists", f"{path} exists already.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Elsewhere until it is whole, so that half a backup never passes for one.
    with tempfile.TemporaryDirectory(prefix="partial-", dir=folder) as place:
        draft = Settings(data_dir=place)
        damaged = _copy_and_check(database, draft)
        if source.token_file.exists():
            shutil.copy(source.token_file, draft.token_file)
            draft.token_file.chmod(0o600)
            draft.token_file.rename(copy.token_file)
        draft.database_file.rename(copy.database_file)
    if damaged:
        message = (
            f"The database has damaged weights: {', '.join(damaged)}. "
            f"The copy in {folder} is whole but for those."
        )
        raise UserError("damaged_version", message)


def _copy_and_check(database: Database, draft: Settings) -> list[str]:
    """Returns the versions that fail their checksum."""
    copy = Database(draft)
    try:
        with (
            database.reading() as connection,
            closing(sqlite3.connect(draft.database_file)) as target,
        ):
            connection.connection.backup(target)
            # SQLite copies damaged pages as they are.
            (finding,) = target.execute("PRAGMA integrity_check(1)").fetchone()
        if finding != "ok":
            detail = finding.splitlines()[-1]
            raise UserError(
                "damaged_store", f"The database is damaged ({detail}); no copy is kept."
            )
        with copy.reading() as connection:
            return versions.damaged(connection)
    except sqlite3.Error as error:
        raise UnavailableError(error) from None
    finally:
        database.engine.dispose()
        copy.engine.dispose()
