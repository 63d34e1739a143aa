import json

import pages
import pytest
from drawings import ONE, SEVEN, ZERO, cover, file_of, paint
from gestures import on_screen, with_finger, with_mouse
from playwright.sync_api import expect

from inkdigit import resources

PHONE = {
    "viewport": {"width": 360, "height": 640},
    "has_touch": True,
    "is_mobile": True,
    "device_scale_factor": 3,
}
INK_AT = """([x, y]) => {
  const pad = document.getElementById("pad"), box = pad.getBoundingClientRect();
  const scale = pad.width / box.width;
  return pad.getContext("2d").getImageData((x - box.x) * scale, (y - box.y) * scale, 1, 1).data[3];
}"""
HAND_OVER = """([kind, bytes]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], "a.png", { type: "image/png" }));
  const options = { bubbles: true, clipboardData: data, dataTransfer: data };
  document.body.dispatchEvent(new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, options));
}"""


def test_a_mouse_drawing_is_answered_before_the_pen_lifts(open_page):
    page = open_page()
    with_mouse(page, SEVEN, lift=False)
    expect(page.locator("#answer")).not_to_be_empty()
    page.mouse.up()
    expect(page.locator("#answer")).to_have_text("7")
    expect(
        page.locator("tr", has=page.get_by_role("rowheader", name="7")).locator(".best")
    ).to_have_count(3)
    page.get_by_text("Look inside").click()
    expect(page.locator("#layers canvas")).to_have_count(1 + 1 + 9 + 18 + 20 + 1)


def test_a_finger_draws_without_scrolling_and_the_drawing_survives_a_turn(open_page):
    page = open_page(**PHONE)
    with_finger(page, [SEVEN[0][::-1]])
    expect(page.locator("#answer")).to_have_text("7")
    assert page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, 360]
    page.set_viewport_size({"width": 640, "height": 360})
    page.wait_for_timeout(200)
    assert page.evaluate(INK_AT, on_screen(page, SEVEN)[0][1].tolist()) == 255


def test_ink_stays_under_the_pointer_when_scrolled_and_zoomed(open_page):
    page = open_page(viewport={"width": 1000, "height": 620}, device_scale_factor=1.5)
    page.evaluate("document.body.style.zoom = 1.25; scrollTo(0, 130)")
    with_mouse(page, SEVEN)
    corner = on_screen(page, SEVEN)[0][1]
    assert page.evaluate(INK_AT, corner.tolist()) == 255
    assert page.evaluate(INK_AT, (corner + (16, -16)).tolist()) == 0


def test_writing_ten_gives_ten_and_keys_undo_and_clear(open_page):
    page = open_page()
    with_mouse(page, ONE + [[[x + 55, y] for x, y in ZERO[0]]])
    for key, text in ((None, "10"), ("Control+z", "1"), ("c", ""), ("z", "1")):
        if key:
            page.keyboard.press(key)
        expect(page.locator("#answer")).to_have_text(text)


def test_a_slow_reply_never_overwrites_a_newer_one(open_page):
    page, held = open_page(), []
    page.route("**/predict", lambda route: held.append(route))
    with_mouse(page, SEVEN)
    page.wait_for_timeout(200)
    page.keyboard.press("c")
    page.route("**/predict", lambda route: route.continue_())
    with_mouse(page, ZERO)
    expect(page.locator("#answer")).to_have_text("0")
    for route in held:
        route.fulfill(response=route.fetch())
    page.wait_for_timeout(300)
    assert held
    assert page.locator("#answer").inner_text() == "0"


def test_a_failed_request_says_so(open_page, server):
    page = open_page()
    page.set_input_files(
        "#file", {"name": "a.png", "mimeType": "image/png", "buffer": b"<b>no picture</b>"}
    )
    expect(page.get_by_role("alert")).to_contain_text("not a PNG")
    page.keyboard.press("c")
    server.kill()
    with_mouse(page, SEVEN)
    expect(page.get_by_role("alert")).to_contain_text("did not answer")


@pytest.mark.parametrize("kind", ["drop", "paste"])
def test_a_picture_is_dropped_or_pasted(open_page, kind):
    page = open_page()
    page.evaluate(HAND_OVER, [kind, list(file_of(paint(cover(SEVEN))))])
    expect(page.locator("#answer")).to_have_text("7")


def test_a_photo_gets_boxes_a_check_and_text_to_copy(open_page):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    photo = file_of(pages.photographed(pages.page_of(["100084", "3.14"])), "JPEG")
    page.set_input_files("#file", {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photo})
    expect(page.locator("#text")).to_have_value("100084\n3.14")
    expect(page.locator("#boxes span")).to_have_count(10)
    page.select_option("#format", "postal")
    expect(page.locator("#answer small")).to_have_text(["valid", "not valid"])
    page.fill("#text", "100085")
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "100085"


def test_switching_language_and_theme_keeps_the_drawing(open_page):
    page = open_page(locale="en-GB")
    with_mouse(page, SEVEN)
    page.click("#theme")
    page.click("#language")
    expect(page.locator("#clear")).to_contain_text("清除")
    expect(page.locator("#answer")).to_have_text("7")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_both_languages_have_every_string():
    english, chinese = (
        json.loads((resources.TEMPLATES / "strings" / f"{name}.json").read_bytes())
        for name in ("en", "zh")
    )
    assert list(english) == list(chinese)
