import pytest
from playwright.sync_api import expect, sync_playwright
from servers import TOKEN, Server, environment_of, launch_chromium

from inkdigit.settings import Settings

expect.set_options(timeout=30_000)

# Every reply is late, since most faults of a page hide on a fast network.
SLOW_NETWORK = {"offline": False, "latency": 80, "downloadThroughput": -1, "uploadThroughput": -1}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    """For tests that do not depend on what is stored."""
    settings = Settings(data_dir=str(tmp_path_factory.mktemp("data")), admin_token=TOKEN)
    with Server(environment_of(settings)) as running:
        yield running


@pytest.fixture
def open_page(browser, server):
    """Any script error, breach of the content policy or request to another host fails the test."""
    contexts, faults = [], []

    def open_at(path="/", **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on(
            "console",
            lambda message: "Content Security" in message.text and faults.append(message.text),
        )
        page.on(
            "request",
            lambda request: (
                request.url.startswith((server.url, "data:", "blob:")) or faults.append(request.url)
            ),
        )
        network = contexts[-1].new_cdp_session(page)
        network.send("Network.enable")
        network.send("Network.emulateNetworkConditions", SLOW_NETWORK)
        page.goto(server.url + path)
        return page

    yield open_at
    for context in contexts:
        # A handler that is still fetching would otherwise raise in whichever test comes next.
        for page in context.pages:
            page.unroute_all(behavior="ignoreErrors")
        context.close()
    assert faults == []
