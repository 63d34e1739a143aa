from drawings import ONE, SEVEN, ZERO
from gestures import with_mouse
from playwright.sync_api import expect
from servers import TOKEN, wait_until

LONG = 400_000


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
    expect(admin.locator("#learning_rate-problem")).to_contain_text("10")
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
    admin.get_by_role("link", name="Versions").click()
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
        drawing.wait_for_timeout(300)
        drawing.locator("#correct").get_by_role("button", name="9").click()
        expect(drawing.locator("#thanks")).to_contain_text("saved")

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
    approved = server.call("/admin/api/corrections?state=approved")[1]["corrections"]
    assert [correction["label"] for correction in approved] == [1, 7]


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
    admin.get_by_label("Overlay job 1").check()
    expect(admin.get_by_role("img", name="Loss").locator(".series-1 circle")).to_have_count(2)


def test_the_study_is_linked_and_shows_its_figures(open_page):
    page = open_page()
    page.get_by_role("link", name="Study").click()
    expect(page.get_by_role("heading", name="What the sources claim")).to_be_visible()
    page.wait_for_load_state()
    assert page.evaluate(
        "document.images.length > 8 && [...document.images].every((image) => image.naturalWidth)"
    )
