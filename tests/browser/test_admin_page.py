import json

from drawings import ONE, SEVEN, ZERO
from gestures import PHONE, hold, press, upload, with_mouse
from playwright.sync_api import expect
from servers import TOKEN, wait_until

LONG = 400_000


def signed_in(open_page, address="", **options):
    admin = open_page(f"/admin{address}", **options)
    admin.get_by_label("Admin token").fill(f" http://localhost:8000/admin#token={TOKEN} ")
    admin.keyboard.press("Enter")
    expect(admin.locator(".tabs [aria-current=true]")).to_be_visible()
    return admin


def add_corrections(server, labels):
    """The grid shows them in this order."""
    instances = [
        {"strokes": [[[0, 0], [60, 3 * index], [20, 200]]], "label": label}
        for index, label in enumerate(reversed(labels))
    ]
    assert server.call("/corrections", {"instances": instances})[0] == 201


def stored_labels(server, state="pending"):
    listing = server.call(f"/admin/api/corrections?state={state}")[1]
    return [correction["label"] for correction in listing["corrections"]]


def answering_version(page):
    page.keyboard.press("c")
    with_mouse(page, SEVEN)
    expect(page.locator("#answer")).to_have_text("7")
    return page.locator("[data-version=deepcnn]").inner_text()


def test_sign_in_retrain_watch_and_roll_back(open_page):
    admin = open_page(f"/admin#token={TOKEN}")
    expect(admin.locator("#model")).to_have_value("deepcnn")
    assert TOKEN not in admin.url
    admin.fill("#learning_rate", "11")
    admin.get_by_role("button", name="Start training").click()
    expect(admin.locator("#learning_rate-problem")).to_have_text("Must be at most 10.")
    admin.select_option("#recipe", "fine-tune")
    admin.get_by_role("button", name="Start training").click()

    points = admin.get_by_role("img", name="Loss").locator("circle")
    expect(points.first).to_be_visible(timeout=LONG)
    early = points.count()
    admin.reload()
    expect(admin.locator("#job-state")).to_contain_text("Version 2 went live", timeout=LONG)
    assert points.count() > early
    expect(admin.get_by_text("Confusion matrix")).to_be_visible()

    drawing = open_page()
    wait_until(lambda: answering_version(drawing) == "v2")
    admin.get_by_role("link", name="Show version 2").click()
    admin.get_by_role("button", name="Roll back").click()
    expect(admin.get_by_role("article", name="Version 1").locator(".badge")).to_have_text("live")
    wait_until(lambda: answering_version(drawing) == "v1")

    admin.get_by_role("button", name="Sign out").click()
    expect(admin.get_by_label("Admin token")).to_be_visible()


def test_a_visitor_s_corrections_are_reviewed_by_keyboard(open_page, server):
    drawing = open_page()
    for strokes in (SEVEN, ONE, ZERO):
        drawing.keyboard.press("c")
        with_mouse(drawing, strokes)
        drawing.locator("#correct").get_by_role("button", name="9").click()
        expect(drawing.locator("#notice")).to_contain_text("saved")

    admin = open_page("/admin#corrections")
    admin.get_by_label("Admin token").fill(TOKEN)
    admin.keyboard.press("Enter")
    tiles = admin.locator("#grid button")
    tiles.first.focus()
    for keys, labels in (
        ("Delete", "99"),
        ("1", "19"),
        ("ArrowRight 7", "17"),
        ("Control+a a", ""),
    ):
        for key in keys.split():
            admin.keyboard.press(key)
        expect(tiles).to_have_text(list(labels))
    wait_until(lambda: stored_labels(server, "approved") == ["1", "7"], 30)


def test_each_key_acts_on_the_tile_that_was_current(open_page, server):
    add_corrections(server, [*"9999999", "3.74"])
    admin = signed_in(open_page, "#corrections")
    tiles = admin.locator("#grid button")
    tiles.first.focus()
    press(admin, "Space 1 ArrowRight 2 ArrowRight 3 ArrowRight 4 ArrowRight 5 ArrowRight")
    hold(admin, "Backspace")
    press(admin, "n ArrowRight 3 . 1 4 Enter")
    wanted = [*"12345", None, "3.14"]
    expect(tiles).to_have_text([label or "none" for label in wanted])
    expect(tiles.last).to_be_focused()
    wait_until(lambda: stored_labels(server) == wanted, 30)
    admin.wait_for_function("() => document.querySelector('#grid img').naturalWidth")

    admin.keyboard.press("Control+z")
    expect(tiles).to_have_text([*"123459", "none", "3.14"])

    admin.route("**/review", lambda route: route.abort())
    tiles.first.press("8")
    expect(admin.get_by_role("alert")).to_contain_text("not saved")
    expect(tiles.first).to_have_text("1")


def test_listing_export_and_import_say_what_happened(open_page, server, tmp_path):
    add_corrections(server, ["12"] * 61)
    admin = signed_in(open_page, "#corrections")
    admin.get_by_role("button", name="Older", exact=True).click()
    expect(admin.locator("#grid button")).to_have_count(1)
    admin.locator("#grid button").press("Delete")
    expect(admin.locator("#grid button")).to_have_count(60)

    told = admin.locator("#transfer")
    admin.get_by_role("button", name="Export approved").click()
    expect(told).to_have_text("There are no approved corrections to export.")
    with admin.expect_download() as download:
        admin.get_by_role("button", name="Export waiting").click()
    exported = download.value.path().read_bytes()
    assert [json.loads(line)["label"] for line in exported.splitlines()] == ["12"] * 60

    with (tmp_path / "huge.zip").open("wb") as huge:
        huge.truncate(65 * 2**20)
    for file, wanted in (
        (upload("a.jsonl", exported), "0 added, 60 known already."),
        (upload("a.jsonl", b"{oops"), "The import failed."),
        (tmp_path / "huge.zip", "larger than 64 MiB"),
    ):
        admin.set_input_files("[name=file]", file)
        admin.click("#import")
        expect(told).to_contain_text(wanted)
    expect(told).not_to_contain_text("added")


def test_one_job_starts_in_view_and_the_address_keeps_what_was_chosen(open_page, server):
    admin, asked = signed_in(open_page, "?job=77", **PHONE), []
    expect(admin.locator("#no-job")).to_contain_text("There is no job 77")
    admin.on("request", lambda request: asked.append((request.method, request.url)))
    admin.fill("#epochs", "2.5")
    admin.click("#start")
    expect(admin.locator("#epochs-problem")).to_have_text("Enter a whole number.")
    admin.fill("#epochs", "2")
    for _ in range(2):
        admin.wait_for_event("request", lambda request: "/jobs?" in request.url)
    admin.dblclick("#start")
    expect(admin.locator("#job-settings")).to_contain_text("From version 1 · 2 epochs")
    expect(admin.locator("#job-title")).to_be_in_viewport()
    admin.click("#cancel")
    outcome = admin.locator("#history").get_by_text("Cancelled").bounding_box()
    assert outcome["x"] + outcome["width"] < PHONE["viewport"]["width"]
    assert asked.count(("POST", f"{server.url}/admin/api/jobs")) == 1
    assert not [url for _, url in asked if url.endswith("/77")]

    admin.get_by_role("link", name="Versions").click()
    admin.select_option("#versions-model", "bpcnn")
    admin.reload()
    expect(admin.locator("#versions-model")).to_have_value("bpcnn")

    for view in ("Corrections", "Train", "Versions"):
        admin.get_by_role("link", name=view).click()
        admin.context.clear_cookies()
        admin.get_by_label("Admin token").fill(TOKEN)
        admin.keyboard.press("Enter")
        expect(admin.locator(".tabs [aria-current=true]")).to_have_text(view)


def test_the_blog_s_files_import_from_the_page_and_runs_overlay(open_page, server):
    server.run_job(model="feedforward", epochs=2)
    admin = open_page(f"/admin#token={TOKEN}")
    admin.get_by_role("link", name="Versions").click()
    for name in ("w12", "w23"):
        content = server.call(f"/admin/api/models/feedforward/versions/1/{name}.mat")[1]
        admin.set_input_files(
            f"[name={name}]",
            {"name": f"{name}.mat", "mimeType": "application/octet-stream", "buffer": content},
        )
    admin.locator("#import-mat button").click()
    expect(admin.locator("#job-state")).to_contain_text("only by hand", timeout=LONG)
    expect(admin.locator("#job-state")).to_have_class("good")
    admin.get_by_label("Overlay job 1").check()
    expect(admin.get_by_role("img", name="Loss").locator(".series-1 circle")).to_have_count(2)
