"""Drawing on the page, as a mouse and as a finger."""

import numpy as np


def on_screen(page, strokes, zoom=3):
    """The pad is 500 units wide."""
    box = page.locator("#pad").bounding_box()
    return [
        np.array(stroke) * zoom * box["width"] / 500 + (box["x"], box["y"]) for stroke in strokes
    ]


def with_mouse(page, strokes, zoom=3, lift=True):
    for stroke in on_screen(page, strokes, zoom):
        page.mouse.move(*stroke[0])
        page.mouse.down()
        for point in stroke[1:]:
            page.mouse.move(*point, steps=4 if len(stroke) < 10 else 1)
        if lift:
            page.mouse.up()


def with_finger(page, strokes):
    browser = page.context.new_cdp_session(page)
    for stroke in on_screen(page, strokes):
        for index, (x, y) in enumerate(stroke):
            kind = "touchMove" if index else "touchStart"
            browser.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        browser.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
