"""The checking view in Chromium, with a small grid and a large one."""

import statistics

from gestures import upload
from mocked_readings import serve, sheet
from playwright.sync_api import sync_playwright
from servers import launch_chromium

from benchmarks.bench import time_row

# From a key's event to the end of the frame that follows it.
_WATCH = """() => {
  window.delays = [];
  addEventListener("keydown", ({ timeStamp }) => {
    requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - timeStamp)));
  }, true);
}"""
_KEYS = ("4", "2", "Enter", "Enter", "ArrowDown", "Tab") * 8


def key_presses(bench):
    with bench.inkdigit() as server, sync_playwright() as playwright:
        browser = launch_chromium(playwright)

        def time_with(rows, columns):
            page = browser.new_page()
            page.goto(f"{server.url}/sheets")
            texts = [
                [f"{row}.{column}" + "?" * (column % 3 == 0) for column in range(columns)]
                for row in range(rows)
            ]
            serve(page, sheet(texts))
            page.set_input_files("#file", upload("sheet.pdf", b"%PDF"))
            page.wait_for_selector("#ink canvas")
            page.evaluate(_WATCH)
            for key in _KEYS:
                page.keyboard.press(key)
                page.wait_for_timeout(90)
            return statistics.median(page.evaluate("delays")) / 1000

        yield time_row(
            "A key to its frame in a grid of 2,000 cells, median",
            time_with(100, 20),
            "100 cells",
            time_with(20, 5),
        )
