import pytest
from drawings import ONE, SEVEN, ZERO, cover, file_of, paint
from gestures import CLIPBOARD, PHONE, on_screen, upload, with_finger, with_mouse
from mocked_readings import number_reading, sheet
from playwright.sync_api import expect

TEN = ONE + [[[x + 55, y] for x, y in ZERO[0]]]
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


@pytest.fixture
def server(shared_server):
    return shared_server


def answer_with(page, **changes):
    """The server's own answers, with some fields replaced."""

    def respond(route):
        route.fulfill(json=route.fetch().json() | changes)

    page.route("**/predict*", respond)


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
    sections = page.locator("#layers section")
    expect(sections.first).to_contain_text("Deep CNN: the network that gave the answer")
    expect(sections.filter(has_text="BP-CNN").locator("canvas")).to_have_count(1 + 9 + 18 + 20)
    for figure in page.locator("#layers figure").all():
        assert "_about" not in figure.inner_text()
        assert figure.locator(".key").count() == 1


def test_a_finger_draws_without_scrolling_and_the_drawing_survives_a_turn(open_page):
    page = open_page(**PHONE, device_scale_factor=3)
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
    with_mouse(page, TEN)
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


def test_an_old_answer_fades_and_cannot_be_copied_until_the_retry_succeeds(open_page):
    page, held = open_page(), []
    answer_with(page, number=number_reading("10"))
    with_mouse(page, TEN)
    expect(page.locator("#copy")).to_be_enabled()
    page.unroute_all(behavior="wait")
    page.route("**/predict", lambda route: held.append(route))
    with_mouse(page, [[[140, 60]]])
    expect(page.get_by_text("Reading…")).to_be_visible()
    expect(page.locator(".verdict")).to_have_css("opacity", "0.35")
    expect(page.locator("#copy")).to_be_disabled()
    held.pop().abort()
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    expect(page.locator("#answer")).to_be_empty()
    answer_with(page, number=number_reading("10."))
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#answer")).to_have_text("10.")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_refused_file_is_explained_in_chinese_and_gives_the_pad_back(open_page):
    page = open_page(locale="zh-CN")
    with_mouse(page, ONE)
    page.set_input_files("#file", upload("a.png", b"<b>no picture</b>"))
    expect(page.get_by_role("alert")).to_contain_text("这不是图片")
    expect(page.locator("#answer")).to_have_text("1")
    page.keyboard.press("c")
    with_mouse(page, SEVEN)
    expect(page.locator("#answer")).to_have_text("7")


def test_a_tap_that_slips_is_no_digit(open_page):
    page = open_page()
    pad = page.locator("#pad").bounding_box()
    page.mouse.move(pad["x"] + 100, pad["y"] + 100)
    page.mouse.down()
    page.mouse.move(pad["x"] + 101, pad["y"] + 103)
    page.mouse.up()
    expect(page.locator("#remark")).to_contain_text("not look like a digit")


def test_doubt_is_shown_as_doubt(open_page):
    page = open_page()
    chances = [0, 0.497, 0, 0, 0, 0, 0, 0.503, 0, 0]
    answer_with(page, confidence=0.503, probabilities=chances)
    with_mouse(page, SEVEN)
    expect(page.locator("#remark")).to_have_text("Only 50.3% sure. It could be 1")
    expect(page.locator("#answer")).to_have_class("answer unsure")
    page.keyboard.press("c")
    answer_with(page, status="not_a_digit", digit=None)
    with_mouse(page, SEVEN)
    expect(page.locator("#remark")).to_contain_text("not look like a digit")
    expect(page.locator("#chances")).not_to_contain_text("%")


@pytest.mark.parametrize("writer", ["pen", "finger"])
def test_a_resting_palm_neither_draws_nor_blocks(open_page, writer):
    page = open_page(**PHONE)
    screen = page.context.new_cdp_session(page)
    (x, y), *_ = on_screen(page, [[[150, 120]]])[0]
    palm = {"x": x, "y": y, "id": 9}

    def touch(kind, *points):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def pen(kind, x, y):
        details = {"pointerType": "pen", "button": "left", "buttons": 1, "clickCount": 1}
        screen.send("Input.dispatchMouseEvent", {"type": kind, "x": x, "y": y} | details)

    touch("touchStart", palm)
    for index, (x, y) in enumerate(on_screen(page, SEVEN)[0]):
        if writer == "pen":
            pen("mouseMoved" if index else "mousePressed", x, y)
        else:
            touch("touchMove" if index else "touchStart", palm, {"x": x, "y": y, "id": 1})
    if writer == "pen":
        pen("mouseReleased", x, y)
    touch("touchEnd")
    expect(page.locator("#answer")).to_have_text("7")
    assert page.evaluate(INK_AT, [palm["x"], palm["y"]]) == 0


@pytest.mark.parametrize(("width", "height"), [(568, 320), (844, 390)])
def test_the_pad_and_the_answer_fit_a_phone_on_its_side(open_page, width, height):
    page = open_page(**PHONE | {"viewport": {"width": width, "height": height}})
    with_finger(page, SEVEN)
    expect(page.locator("#answer")).to_have_text("7")
    for part in ("#pad", "#answer", "#remark", "#clear", "#upload"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("kind", ["drop", "paste"])
def test_a_picture_is_dropped_or_pasted(open_page, kind):
    page = open_page()
    page.evaluate(HAND_OVER, [kind, list(file_of(paint(cover(SEVEN))))])
    expect(page.locator("#answer")).to_have_text("7")


def test_an_edit_survives_a_check_a_look_inside_a_stray_key_and_the_language(open_page):
    page = open_page(locale="en-GB", **CLIPBOARD)
    answer_with(page, number=number_reading("10008"))
    with_mouse(page, TEN)
    expect(page.locator("#boxes span")).to_have_count(5)
    page.select_option("#format", "postal")
    verdicts = page.locator("#verdicts")
    expect(verdicts).to_have_text("10008: not valid: a postal code has six digits")
    expect(page.locator("#answer mark")).to_have_count(0)
    page.fill("#text", "100084")
    expect(verdicts).to_have_text("100084: valid")
    page.select_option("#format", "card")
    page.get_by_text("Look inside").click()
    expect(page.locator("#layers")).to_contain_text("Line reader: the network that gave")
    page.click("#copy")
    expect(page.get_by_role("status").last).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == "100084"
    page.keyboard.press("c")
    page.keyboard.press("z")
    expect(page.locator("#text")).to_have_value("100084")
    page.click("#theme")
    page.click("#language")
    expect(verdicts).to_have_text("100084: 校验未通过：银行卡号应为 12 至 19 位数字")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.fill("#text", "100085")
    page.wait_for_function("() => history.state.text === '100085'")
    page.reload()
    expect(page.locator("#text")).to_have_value("100085")


def test_a_corrected_number_is_sent_on_a_click_and_a_failure_replaces_the_thanks(open_page, server):
    page = open_page()
    answer_with(page, number=number_reading("16"))
    with_mouse(page, TEN)
    page.fill("#text", "１０")
    page.click("#send-number")
    expect(page.locator("#notice")).to_contain_text("saved for review")
    (stored,) = server.call("/admin/api/corrections")[1]["corrections"]
    assert (stored["label"], stored["number"]) == ("10", True)
    page.route("**/corrections", lambda route: route.abort())
    page.click("#send-number")
    expect(page.locator("#notice")).to_contain_text("was not saved")
    expect(page.locator("#notice")).to_be_in_viewport()


def test_a_photo_of_a_table_is_sent_once_and_opens_in_the_checking_view(open_page):
    page, posts = open_page(), []
    picture, reading = sheet([["1", "2?"], ["3", "4"]])
    answer_with(page, number=reading)
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    page.set_input_files("#file", upload("marks.jpg", picture))
    expect(page.locator("#grids table").first.locator("td")).to_have_text(["1", "2", "3", "4"])
    expect(page.locator("#ink canvas")).to_be_visible()
    assert len(posts) == 1
