"""Counters that expire, shared by all hosts."""

import time

from sqlalchemy import Connection, delete, insert, select

from inkdigit.store.tables import leases


def count(connection: Connection, key: str) -> int:
    return (
        connection.scalar(
            select(leases.c["count"]).where(leases.c.key == key, leases.c.expires > time.time())
        )
        or 0
    )


def put(connection: Connection, key: str, seconds: float) -> None:
    now = time.time()
    connection.execute(delete(leases).where((leases.c.key == key) | (leases.c.expires <= now)))
    connection.execute(insert(leases).values(key=key, count=1, expires=now + seconds))


def add_one(connection: Connection, key: str, seconds: float) -> None:
    """The time runs from the first."""
    if count(connection, key):
        connection.execute(
            leases.update().where(leases.c.key == key).values(count=leases.c["count"] + 1)
        )
    else:
        put(connection, key, seconds)


def drop(connection: Connection, key: str) -> None:
    connection.execute(delete(leases).where(leases.c.key == key))


def any_with_prefix(connection: Connection, prefix: str) -> bool:
    query = select(leases.c.key).where(
        leases.c.key.startswith(prefix), leases.c.expires > time.time()
    )
    return connection.scalar(query.limit(1)) is not None
