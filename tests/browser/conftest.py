import pytest
from playwright.sync_api import expect, sync_playwright
from servers import launch_chromium

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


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
                request.url.startswith((server.url, "data:")) or faults.append(request.url)
            ),
        )
        page.goto(server.url + path)
        return page

    yield open_at
    for context in contexts:
        context.close()
    assert faults == []
