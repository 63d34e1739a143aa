from dataclasses import replace

import pytest
from servers import OPERATOR

from inkdigit import extras
from inkdigit.errors import UserError
from inkdigit.store import jobs, leases


@pytest.fixture(autouse=True)
def no_extras(monkeypatch):
    monkeypatch.setattr(extras, "has", lambda _: False)


@pytest.mark.parametrize(
    ("extra", "setting"),
    [("postgres", {"database_url": "postgresql:///x"}), ("redis", {"queue_url": "redis://x"})],
)
def test_a_back_end_names_its_extra(make_client, settings, extra, setting):
    with pytest.raises(UserError, match=rf"pip install .*\[{extra}\]"):
        make_client(replace(settings, **setting))


def test_retraining_names_its_extra_unless_another_host_has_a_worker(client):
    def start():
        return client.post("/admin/api/jobs", json={"model": "bpcnn"}, headers=OPERATOR)

    assert "[train]" in client.get("/admin/api/jobs", headers=OPERATOR).json["missing_extra"]
    assert start().json["error"]["code"] == "missing_extra"
    with client.application.extensions["inkdigit"].database.writing() as connection:
        leases.put(connection, f"{jobs.WORKER_LEASE}elsewhere", 600)
    assert start().status_code == 202
