"""python tests/screenshots.py makes docs/checking.png anew, from a generated sheet."""

import tempfile
from pathlib import Path

import cv2
import numpy as np
import pages
from drawings import file_of
from gestures import upload
from playwright.sync_api import sync_playwright
from servers import TOKEN, Server, environment_of, launch_chromium

import inkdigit
from inkdigit.settings import Settings

ROWS = [
    ["Item", "Stock", "Price", "Change"],
    ["Bolts", "335", "2.60", "-6"],
    ["Nuts", "273", "8.45", "12"],
    ["Hinges", "48", "9.40", ""],
    ["Hooks", "639", "3.75", "-24"],
    ["Nails", "820", "0.95", "7"],
    ["Rivets", "56", "7.20", "30"],
    ["Screws", "407", "4.85", "-9"],
]


def sheet(blot):
    page = pages.table_of(ROWS, cell=(170, 72), height=34)
    cv2.ellipse(page, (452, 372), (blot, blot + 3), 20, 0, 360, 50, -1, cv2.LINE_AA)
    paper = pages.tilted(page, 1.5)[110:-110, 110:-110, None] * np.array([0.97, 0.96, 0.92])
    return file_of(paper.astype(np.uint8), "JPEG")


def sheet_with_a_doubt():
    """A blot on one number grows until the reader is unsure of it."""
    sheets = map(sheet, range(4, 20, 2))
    return next(each for each in sheets if inkdigit.read(each).status == "uncertain")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(environment_of(Settings(folder, TOKEN)), quiet=True) as server,
        sync_playwright() as playwright,
    ):
        view = launch_chromium(playwright).new_page(viewport={"width": 1280, "height": 800})
        view.goto(f"{server.url}/sheets")
        view.set_input_files("#file", upload("stock.jpg", sheet_with_a_doubt()))
        view.wait_for_selector("#ink canvas")
        view.wait_for_timeout(500)
        view.screenshot(path=Path(__file__).parents[1] / "docs" / "checking.png")
