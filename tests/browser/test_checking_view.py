import base64
import io
import random

import numpy as np
import openpyxl
import pages
import pytest
from gestures import CLIPBOARD, PHONE, hold, press, upload
from mocked_readings import INK, serve, sheet
from PIL import Image
from playwright.sync_api import expect
from scans import document_of

MARKS = [["Name", "1", "2"], ["Ann", "7?", "8"], ["Bo", "", "?"], ["Cy", "3.5?", "007"]]
TEXTS = """() => [...document.querySelectorAll("#grids tbody")].map((body) =>
  [...body.rows].map((row) => [...row.cells].slice(1).map((cell) => cell.textContent)))"""
PASTE = """(text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const options = { bubbles: true, cancelable: true, clipboardData };
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", options));
}"""
COPIED_HTML = (
    "async () => (await (await navigator.clipboard.read())[0].getType('text/html')).text()"
)


@pytest.fixture
def server(shared_server):
    return shared_server


@pytest.fixture
def open_sheets(open_page):
    def open_with(*sheets, **options):
        page = open_page("/sheets", **options)
        serve(page, *sheets)
        page.set_input_files("#file", upload("marks.pdf", b"%PDF"))
        expect(page.locator("#page option")).to_have_count(len(sheets))
        expect(page.locator("#ink canvas")).to_be_visible()
        return page

    return open_with


def table_of(page):
    return page.evaluate(TEXTS)[0]


def reload(page):
    page.reload()
    expect(page.locator("#desk")).to_be_visible()


def workbook_of(page):
    with page.expect_download() as download:
        page.click("#download")
    return openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes()))


def test_a_pdf_of_two_pages_is_read_fixed_reloaded_and_downloaded(open_page):
    first = [["335", "2.6", "787"], ["273", "8.5", ""], ["639", "9.4", "532"]]
    second = [["40", "7.2"], ["52", "3.5"], ["76", "8.4"]]
    page = open_page("/sheets")
    pdf = document_of([pages.table_of(first), pages.table_of(second)])
    page.set_input_files("#file", upload("marks.pdf", pdf, "application/pdf"))
    expect(page.locator("#page option")).to_have_count(2)
    page.select_option("#page", "1")
    assert page.evaluate(TEXTS) == [second, [[""]]]
    page.get_by_role("cell", name="3.5").click()
    page.keyboard.type("3.75\n")
    reload(page)
    expect(page.locator("td.changed")).to_have_text("3.75")
    assert [list(sheet.values) for sheet in workbook_of(page)] == [
        [(335, 2.6, 787), (273, 8.5, None), (639, 9.4, 532)],
        [(40, 7.2), (52, 3.75), (76, 8.4)],
    ]


def test_writing_that_belongs_to_a_cell_is_not_listed_again(open_sheets):
    picture, reading = sheet([["5", "5?"]], ["5"])
    reading["numbers"][0]["box"][1] -= 35  # its middle lies above the table
    reading["unread"].append({"kind": "unknown", "page": 1, "box": [280, 40, 10, 10]})
    page = open_sheets((picture, reading))
    assert page.evaluate(TEXTS) == [[["5", "5"]], [["5"]]]
    expect(page.locator("#left")).to_have_text("1 left to check")


def test_every_doubt_is_checked_by_keyboard_alone(open_sheets):
    page = open_sheets(sheet(MARKS, ["42", "Title", "?"]), sheet([["5", "6?"]]))
    assert page.evaluate(TEXTS)[1] == [["42"], [""]]
    expect(page.locator("#grids canvas")).to_have_count(4)
    assert page.locator("#unread").get_attribute("d").count("M") == 7
    expect(page.locator("#left")).to_have_text("5 left to check")
    hold(page, "Enter")
    for keys, address, left in (
        ("", "Table 1 · C3", 4),
        ("Tab", "Table 1 · B4", 4),
        ("3 . 6 Enter", "Outside tables · A2", 3),
        ("Enter", "Table 1 · B1", 2),
        ("Enter", "Table 1 · C3", 1),
    ):
        press(page, keys)
        expect(page.locator("#address")).to_have_text(address)
        expect(page.locator("#left")).to_have_text(f"{left} left to check")
    press(page, "9 Enter ArrowUp ArrowLeft ArrowLeft A n n Enter B o Enter Escape")
    expect(page.locator("#left")).to_have_text("Nothing left to check")
    expect(page.locator("#download")).to_be_focused()
    assert table_of(page)[1:] == [["Ann", "7", "8"], ["Bo", "", "9"], ["", "3.6", "007"]]
    rows = list(workbook_of(page).worksheets[0].values)
    assert rows[1:] == [("Ann", 7, 8), ("Bo", None, 9), (None, 3.6, "007")]


def test_a_phone_checks_with_the_thumb(open_sheets):
    page = open_sheets(sheet([[f"{row}", "1"] for row in range(30)] + [["5?", "17?"]]), **PHONE)
    for name in ("4", ".", "5", "Accept", "Erase", "2", "Accept"):
        button = page.locator("#dock").get_by_role("button", name=name, exact=True)
        assert 400 < button.bounding_box()["y"] < 600
        expect(page.locator("td[aria-current]")).to_be_in_viewport(ratio=0.9)
        button.tap()
    assert table_of(page)[-1] == ["4.5", "12"]
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_edits_survive_a_check_a_stray_key_a_failure_the_language_and_a_reload(open_sheets):
    page = open_sheets(sheet([["10008?"], ["12345"], ["200000"]]), locale="en-GB")
    press(page, "1 0 0 0 8 4 Enter x Escape")
    page.route("**/check", lambda route: route.abort())
    page.select_option("#format", "postal")
    expect(page.locator("#notice")).to_contain_text("format was not checked")
    page.unroute("**/check")
    page.click("#retry")
    expect(page.locator("td.invalid")).to_have_text(["12345"])
    page.click("#next")
    expect(page.locator("#about")).to_contain_text("six digits")
    page.route("**/export*", lambda route: route.abort())
    page.click("#download")
    expect(page.locator("#notice")).to_contain_text("did not answer")
    press(page, "1 2 3")
    page.click("#language")
    expect(page.locator("#left")).to_have_text("还剩 1 处")
    page.keyboard.press("4")
    reload(page)
    expect(page.locator("#about")).to_contain_text("校验未通过")
    press(page, "5 6 Enter")
    expect(page.locator("#about")).to_have_text("已更正，原为 12345")
    assert table_of(page) == [["100084"], ["123456"], ["200000"]]
    press(page, "Control+z " * 3)
    assert table_of(page) == [["10008"], ["12345"], ["200000"]]


def test_any_edits_match_a_plain_list_and_can_all_be_undone_after_a_reload(open_sheets):
    rng, rows = random.Random(0), [[f"{row}{column}" for column in "123"] for row in "123"]
    page, history = open_sheets(sheet(rows)), [rows]
    for step in range(24):
        rows = [list(row) for row in rows]
        y, x = rng.randrange(len(rows)), rng.randrange(len(rows[0]))
        page.locator("#grids tbody tr").nth(y).locator("td").nth(x).click()
        match rng.choice(["row", "column", "type", "paste"]), rng.randrange(3):
            case "type", _:
                rows[y][x] = f"-{step}"
                page.keyboard.type(f"-{step}\n")
            case "paste", _:
                rows += [[""] * len(rows[0])] * (y + 1 == len(rows))
                rows[y][x], rows[y + 1][x] = "<b>", "=1"
                page.evaluate(PASTE, "<b>\r\n=1\r\n")
            case "row", 2:
                rows = rows[:y] + rows[y + 1 :] or [[""] * len(rows[0])]
                page.click("#remove-row")
            case "column", 2:
                rows = [row[:x] + row[x + 1 :] or [""] for row in rows]
                page.click("#remove-column")
            case "row", after:
                rows.insert(y + after, [""] * len(rows[0]))
                page.click("#row-after" if after else "#row-before")
            case "column", after:
                rows = [[*row[: x + after], "", *row[x + after :]] for row in rows]
                page.click("#column-after" if after else "#column-before")
        assert table_of(page) == rows
        history.append(rows)
    reload(page)
    for earlier in history[-2::-1]:
        page.keyboard.press("Control+z")
        assert table_of(page) == earlier
    press(page, "Control+y " * 24)
    assert table_of(page) == rows


def test_the_picture_zooms_turns_and_leads_to_its_cell(open_sheets):
    page = open_sheets(sheet(MARKS), sheet([["5"]]))
    ink = page.locator("#here").bounding_box()
    page.click("#turn")
    page.click("#zoom-in")
    turned = page.locator("#here").bounding_box()
    assert turned["height"] > ink["width"] > turned["width"]
    assert page.evaluate("(({ width, height }) => height > width)(ink.firstChild)")
    press(page, "ArrowUp")
    page.mouse.click(turned["x"] + turned["width"] / 2, turned["y"] + turned["height"] / 2)
    expect(page.locator("#address")).to_have_text("Table 1 · B2")
    page.click("#remove-page")
    assert table_of(page) == [["5"]]
    page.click("#undo")
    expect(page.locator("#page option")).to_have_count(2)


def test_copy_pastes_as_cells_and_never_as_a_formula(open_sheets):
    page = open_sheets(sheet([["=1+1", "-2.5"], ["007", "12/03?"]]), **CLIPBOARD)
    page.click("#copy")
    expect(page.locator("#notice")).to_have_text("Copied: Table 1. Cells still in doubt: 1.")
    assert page.evaluate("navigator.clipboard.readText()") == "'=1+1\t-2.5\n007\t12/03"
    html = page.evaluate(COPIED_HTML)
    assert "<td>-2.5</td>" in html
    assert html.count("mso-number-format") == 3


def test_a_broken_connection_loses_nothing_and_reading_goes_on_after_a_reload(open_page):
    page, sheets = open_page("/sheets"), [sheet([[f"{number}?"]]) for number in range(3)]
    serve(page, *sheets, breaks_after=1)
    page.set_input_files("#file", upload("long.pdf", b"%PDF"))
    expect(page.get_by_role("alert")).to_contain_text("long.pdf, from page 2 on, was not read")
    press(page, "8 Enter")
    workbook_of(page)
    expect(page.locator("#notice")).to_contain_text("lacks the pages")
    serve(page, *sheets)
    reload(page)
    expect(page.locator("#page option")).to_have_count(3)
    assert table_of(page) == [["8"]]


def test_several_files_make_one_document_and_a_bad_one_is_named(open_page):
    page, tiff = open_page("/"), io.BytesIO()
    blank = Image.new("L", (300, 200), 255)
    blank.save(tiff, "TIFF", save_all=True, append_images=[blank])
    files = [upload("notes.txt", b"no picture"), upload("scan.tif", tiff.getvalue())]
    page.set_input_files("#file", files)
    expect(page.locator("#page option")).to_have_text(["1 of 2 · scan.tif", "2 of 2 · scan.tif"])
    expect(page.locator("#grids h2")).to_have_text("No number found in this picture")
    expect(page.locator("#scan")).not_to_have_attribute("href", "")
    expect(page.get_by_role("alert")).to_contain_text("notes.txt was not read. This is not a")
    page.get_by_role("button", name="Leave it out").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    page.on("dialog", lambda dialog: dialog.accept())
    page.click("#start-over")
    page.reload()
    expect(page.locator("#welcome")).to_be_visible()
    assert "scan.tif" not in page.evaluate("JSON.stringify(localStorage)")


def test_two_tabs_share_one_document(open_sheets):
    page = open_sheets(sheet([["1?", "2?"]]))
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator("#value")).to_be_focused()
    press(other, "Tab 8 Enter")
    expect(page.locator("#left")).to_have_text("1 left to check")
    press(page, "7 Enter")
    reload(other)
    assert table_of(other) == [["7", "8"]]


def test_a_browser_without_storage_works_and_says_that_it_cannot_keep_the_work(open_page):
    page = open_page("/sheets")
    page.add_init_script("Storage.prototype.setItem = IDBFactory.prototype.open = null")
    page.reload()
    serve(page, sheet([["1?"]]))
    page.set_input_files("#file", upload("a.pdf", b"%PDF"))
    expect(page.locator("#value")).to_have_value("1")
    expect(page.get_by_role("alert")).to_contain_text("cannot keep your work")


def test_only_a_click_sends_the_corrected_cells_with_a_margin(open_sheets, server):
    page, posts = open_sheets(sheet(MARKS)), []
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    press(page, "1 Enter Enter Enter ArrowLeft C y Enter")
    assert posts == []
    page.get_by_role("button", name="Send corrections (1)").dblclick()
    expect(page.locator("#notice")).to_contain_text("saved for review")
    expect(page.locator("#teach")).to_be_disabled()
    ((sample,),) = [post.post_data_json["instances"] for post in posts]
    pixels = np.array(Image.open(io.BytesIO(base64.b64decode(sample["image"].split(",")[1]))))
    dark = np.argwhere(pixels[..., 0] < 128)
    assert (pixels.shape[:2], *dark.min(axis=0)) == ((INK[1] + 20, INK[0] + 20), 10, 10)
    (stored,) = server.call("/admin/api/corrections")[1]["corrections"]
    assert (stored["label"], stored["number"]) == ("1", True)


def test_a_key_touches_only_its_own_cells_in_a_grid_of_two_thousand(open_sheets):
    page = open_sheets(sheet([[f"{row}.{column}?" for column in range(20)] for row in range(100)]))
    page.evaluate("""() => {
      window.touched = new Set();
      const note = (changes) => changes.forEach(({ target }) => touched.add(target));
      const everything = { subtree: true, childList: true, attributes: true };
      new MutationObserver(note).observe(grids, everything);
    }""")
    press(page, "9 Enter Enter ArrowDown Control+z")
    expect(page.locator("#left")).to_have_text("1999 left to check")
    assert page.evaluate("touched.size") == 4
