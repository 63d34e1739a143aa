import re
import stat
from dataclasses import replace

import pytest
from drawings import SEVEN
from servers import OPERATOR, TOKEN

from inkdigit.errors import UserError
from inkdigit.settings import Settings


def sign_in(client, **options):
    response = client.post("/admin/sign-in", json={"token": TOKEN}, **options)
    return response, re.search(
        r'csrf-token" content="(\w+)"', client.get("/admin", **options).text
    )[1]


def test_every_admin_route_needs_the_token(client):
    rules = [
        rule
        for rule in client.application.url_map.iter_rules()
        if rule.rule.startswith("/admin/api")
    ]
    assert len(rules) > 10
    for rule in rules:
        method = min(rule.methods - {"HEAD", "OPTIONS"})
        for headers in ({}, {"Authorization": "Bearer wröng"}, {"Authorization": "Bearer "}):
            assert (
                client.open(
                    re.sub("<.*?>", "1", rule.rule), method=method, headers=headers
                ).status_code
                == 401
            )


def test_a_browser_needs_the_csrf_token(client):
    response, csrf = sign_in(client, base_url="https://localhost")
    assert {"HttpOnly", "SameSite=Strict", "Secure"} <= set(
        response.headers["Set-Cookie"].split("; ")
    )
    assert TOKEN not in response.headers["Set-Cookie"]
    wish = {"json": {"model": "bpcnn"}, "base_url": "https://localhost"}
    assert client.post("/admin/api/jobs", **wish).status_code == 403
    assert client.post("/admin/api/jobs", headers={"X-CSRF-Token": csrf}, **wish).status_code == 202


def test_signing_out_voids_a_copied_cookie(client):
    _, csrf = sign_in(client)
    copied = client.get_cookie("inkdigit_admin", path="/admin").value
    assert client.get("/admin/api/jobs").status_code == 200
    client.post("/admin/sign-out", headers={"X-CSRF-Token": csrf})
    client.set_cookie("inkdigit_admin", copied, path="/admin")
    assert client.get("/admin/api/jobs").status_code == 401


def test_the_token_is_generated_once_and_kept_private(tmp_path):
    first, second = Settings(str(tmp_path)), Settings(str(tmp_path))
    assert first.token == second.token != Settings(str(tmp_path / "other")).token
    assert stat.S_IMODE(first.token_file.stat().st_mode) == 0o600
    with pytest.raises(UserError, match="at least 20"):
        Settings(admin_token="secret")


def test_other_origins_are_let_in_only_by_the_setting(client, make_client, settings):
    def allowed(client, origin, path="/predict"):
        return client.options(path, headers={"Origin": origin}).headers.get(
            "Access-Control-Allow-Origin"
        )

    opened = make_client(replace(settings, allowed_origins="https://a.example/, https://b.example"))
    assert allowed(client, "https://a.example") is None
    assert allowed(opened, "https://a.example") == "https://a.example"
    assert allowed(opened, "https://c.example") is None
    assert allowed(opened, "https://a.example", "/admin/api/jobs") is None


def test_pages_have_a_strict_policy(client):
    for path in ("/", "/admin"):
        policy = client.get(path).headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy


def test_the_rate_limit_is_shared_and_trusts_only_the_stated_proxies(
    make_client, either_setup, monkeypatch
):
    monkeypatch.setattr("inkdigit.inputs.limits.CORRECTIONS_PER_MINUTE", 2)
    direct, proxied = make_client(either_setup), make_client(replace(either_setup, proxies="1"))

    def correct(client, forwarded):
        headers = {"X-Forwarded-For": forwarded}
        return client.post(
            "/corrections", json={"strokes": SEVEN, "label": "7"}, headers=headers
        ).status_code

    assert [correct(direct, f"192.0.2.{n}") for n in range(3)] == [201, 201, 429]
    assert correct(proxied, "192.0.2.1, 127.0.0.1") == 429
    assert correct(proxied, "192.0.2.1") == 201


def test_the_bearer_needs_no_csrf_token(client):
    assert (
        client.post("/admin/api/jobs", json={"model": "bpcnn"}, headers=OPERATOR).status_code == 202
    )
