"""The drawing page in Chromium, and the admin page's requests with little and much stored."""

import random
import statistics

from drawings import written
from gestures import with_mouse
from playwright.sync_api import sync_playwright
from servers import launch_chromium
from sqlalchemy import insert

from benchmarks.bench import Row, duration, median_time, time_row
from benchmarks.inputs import SEED
from inkdigit.store import corrections, tables, versions

# From the pointer event to the frame after the answer that follows it.
_WATCH = """() => {
  window.delays = [];
  let lifted = null;
  addEventListener("pointerup", (event) => (lifted = event.timeStamp), true);
  new MutationObserver(() => {
    const since = lifted;
    lifted = null;
    const note = () => delays.push(performance.now() - since);
    if (since) requestAnimationFrame(() => setTimeout(note));
  }).observe(document.getElementById("remark"), { childList: true });
}"""
_LOADED = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"


def drawing_page(bench):
    with bench.inkdigit() as server, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page()
        page.goto(server.url)
        yield Row("The page's first load", f"{page.evaluate(_LOADED) / 1000:.0f} kB")
        page.evaluate(_WATCH)
        rng = random.Random(SEED)
        for strokes, _ in written(40, SEED):
            for stroke in strokes:
                with_mouse(page, [stroke[::3] + (80, 65)], lift=False)
                # So that the next answer is the pen-up's own, and at any phase of the frame.
                page.wait_for_timeout(rng.uniform(60, 77))
                page.mouse.up()
                page.wait_for_timeout(100)
            page.keyboard.press("c")
        yield Row(
            "Pen up to answer painted, median",
            duration(statistics.median(page.evaluate("delays")) / 1000),
        )


def admin_page(bench):
    def time_with(job_count, correction_count):
        name = f"admin-{job_count}"
        curve = [{"epoch": epoch, "loss": 0.1, "accuracy": 0.99} for epoch in range(30)]
        job = {
            "model": "bpcnn",
            "recipe": {"name": "paper"},
            "state": "failed",
            "created": 0,
            "curve": curve,
        }
        drawn = {"strokes": [[[index, index] for index in range(80)]]}
        new = [
            corrections.Correction(f"{n:x}", n % 10, bytes(784), drawn)
            for n in range(correction_count)
        ]
        with versions.open_store(bench.settings(name)).writing() as connection:
            connection.execute(insert(tables.jobs), [job] * job_count)
            for start in range(0, len(new), 500):
                corrections.add(connection, new[start : start + 500], sender=f"{start:x}")
        paths = ("jobs", "jobs/1", "corrections", "models/bpcnn/versions", "recipes")
        with bench.inkdigit(name) as server:
            return median_time(lambda: [server.call(f"/admin/api/{path}") for path in paths], 60)

    yield time_row(
        "Admin requests, 1,000 jobs and 50,000 corrections",
        time_with(1000, 50_000),
        "10 of each",
        time_with(10, 10),
    )
