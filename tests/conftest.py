from dataclasses import replace

import hypothesis
import pytest
from servers import OPERATOR, TOKEN, Postgres, Redis, Server, environment_of

from inkdigit import create_app
from inkdigit.networks.catalogue import LazyNetworks
from inkdigit.settings import Settings
from inkdigit.store.versions import open_store

hypothesis.settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("quick")


@pytest.fixture
def settings(tmp_path):
    return Settings(data_dir=str(tmp_path / "data"), admin_token=TOKEN)


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.remove()


@pytest.fixture
def redis():
    server = Redis()
    yield server
    server.stop()


@pytest.fixture
def scaled_out(settings, postgres, redis):
    return replace(settings, database_url=postgres.new_database(), queue_url=redis.url)


@pytest.fixture(params=["settings", "scaled_out"], ids=["sqlite", "postgres"])
def either_setup(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def database(either_setup):
    opened = open_store(either_setup)
    yield opened
    opened.engine.dispose()


@pytest.fixture
def make_client():
    apps = []

    def make(settings):
        apps.append(create_app(settings))
        return apps[-1].test_client()

    yield make
    for app in apps:
        app.extensions["inkdigit"].close()


@pytest.fixture
def client(make_client, settings):
    return make_client(settings)


@pytest.fixture
def operator(make_client, either_setup):
    client = make_client(either_setup)
    client.environ_base["HTTP_AUTHORIZATION"] = OPERATOR["Authorization"]
    return client


@pytest.fixture
def server(settings):
    with Server(environment_of(settings)) as running:
        yield running


@pytest.fixture(scope="session")
def networks():
    return LazyNetworks()
