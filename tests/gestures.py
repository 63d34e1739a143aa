"""What a user does to a page: drawing with a mouse or a finger, and pressing keys."""

import numpy as np

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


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


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def hold(page, key, repeats=12):
    for _ in range(repeats):
        page.keyboard.down(key)
    page.keyboard.up(key)


def upload(name, content, kind="application/octet-stream"):
    return {"name": name, "mimeType": kind, "buffer": content}
