"""Every setting, read once from the environment."""

import hashlib
import hmac
import os
import secrets
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import platformdirs

from inkdigit.errors import UserError

PREFIX = "INKDIGIT_"
SHORTEST_TOKEN = 20


@dataclass(frozen=True)
class Settings:
    """Each field is the variable INKDIGIT_<NAME>; empty means the default."""

    data_dir: str = ""
    admin_token: str = ""
    database_url: str = ""
    queue_url: str = ""
    allowed_origins: str = ""
    allowed_hosts: str = ""
    proxies: str = ""

    def __post_init__(self) -> None:
        if self.admin_token and (
            len(self.admin_token) < SHORTEST_TOKEN or not self.admin_token.isascii()
        ):
            raise _wrong("admin_token", f"must have at least {SHORTEST_TOKEN} ASCII characters")
        if self.proxies and not self.proxies.isdecimal():
            raise _wrong("proxies", "must be the number of proxies in front of the server")
        if self.database_url and not self.database_url.startswith(("sqlite:///", "postgres")):
            raise _wrong("database_url", "must start with postgresql:// or sqlite:///")
        if self.queue_url and not self.queue_url.startswith(
            ("sqlite:///", "redis://", "rediss://")
        ):
            raise _wrong("queue_url", "must start with redis://, rediss:// or sqlite:///")

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Settings:
        return cls(
            **{f.name: environment.get(PREFIX + f.name.upper(), "").strip() for f in fields(cls)}
        )

    @property
    def folder(self) -> Path:
        return Path(self.data_dir or platformdirs.user_data_dir("inkdigit")).expanduser().absolute()

    @property
    def database_file(self) -> Path:
        return self.folder / "inkdigit.sqlite3"

    @property
    def token_file(self) -> Path:
        return self.folder / "admin-token"

    @property
    def has_store(self) -> bool:
        return bool(self.database_url) or self.database_file.exists()

    def writable_folder(self) -> Path:
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.folder).close()
        except OSError as error:
            raise _wrong(
                "data_dir", f"({self.folder}) cannot be written: {error.strerror}"
            ) from None
        return self.folder

    @cached_property
    def token(self) -> str:
        if self.admin_token:
            return self.admin_token
        path = self.token_file
        if not path.exists():
            # Linked into place whole, so that workers starting together agree on one token.
            with tempfile.NamedTemporaryFile("w", dir=self.writable_folder()) as draft:
                draft.write(secrets.token_urlsafe(32))
                draft.flush()
                with suppress(FileExistsError):
                    os.link(draft.name, path)
        token = path.read_text().strip()
        if len(token) < SHORTEST_TOKEN:
            raise UserError("bad_setting", f"The token in {path} is too short; delete the file.")
        return token

    def sign(self, *parts: str) -> str:
        """A keyed hash. A new token voids all that were made with the old one."""
        return hmac.new(self.token.encode(), "\0".join(parts).encode(), hashlib.sha256).hexdigest()


def as_set(setting: str) -> frozenset[str]:
    return frozenset(item.rstrip("/") for item in setting.lower().replace(",", " ").split())


def _wrong(name: str, problem: str) -> UserError:
    return UserError("bad_setting", f"{PREFIX}{name.upper()} {problem}")
