"""What holds for all the pages."""

import json
import re

import pytest
from gestures import PHONE
from playwright.sync_api import expect

from inkdigit import resources

# What Safari 15.0, Chrome 97 or Firefox 96 lacks, and is easy to reach for.
TOO_NEW = re.compile(
    r"light-dark\(|color-mix\(|:has\(|\d[sdl]vh\b|@layer|@container|AbortSignal\.|structuredClone"
    r"|\.(at|findLast|findLastIndex|toSorted|toReversed|toSpliced|with|hasOwn|groupBy|showModal)\("
    r"|\.aria[A-Z]|\(\?<[=!]|OffscreenCanvas|TextDecoderStream|withResolvers|^await ",
    re.MULTILINE,
)


@pytest.fixture
def server(shared_server):
    return shared_server


def sources(*patterns):
    return [path for pattern in patterns for path in resources.STATIC.rglob(pattern)]


def test_scripts_and_styles_avoid_what_older_browsers_lack():
    found = {
        path.name: TOO_NEW.search(path.read_text("utf-8")) for path in sources("*.js", "*.css")
    }
    assert len(found) > 20
    assert {name: match[0] for name, match in found.items() if match} == {}


def test_both_languages_have_every_string_with_the_same_blanks():
    english, chinese = (
        json.loads((resources.TEMPLATES / "strings" / f"{name}.json").read_bytes())
        for name in ("en", "zh")
    )
    assert list(english) == list(chinese)
    for key, text in english.items():
        assert set(re.findall(r"{\d}", text)) == set(re.findall(r"{\d}", chinese[key])), key
    scripts = "".join(path.read_text("utf-8") for path in sources("*.js"))
    assert set(re.findall(r'\bsay\("(\w+)"', scripts)) <= set(english)


def test_the_study_has_the_site_s_theme_a_way_back_and_charts_for_a_phone(open_page):
    page = open_page(**PHONE)
    page.click("#theme")
    page.get_by_role("link", name="Study").click()
    page.wait_for_url("**/study")
    expect(page.locator("body")).to_have_css("background-color", "rgb(19, 21, 28)")
    shrinking = page.locator(".figures img").evaluate_all(
        "(images) => images.map((image) => image.width / image.naturalWidth)"
    )
    assert len(shrinking) > 8
    assert 0.75 < min(shrinking) <= max(shrinking) < 1.5
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    unclear = page.locator("tr", has=page.locator(".cannot-tell"))
    assert unclear.count() == unclear.locator(".reason", has_text="±").count() > 0
    page.get_by_role("link", name="Pad").click()
    expect(page.locator("#pad")).to_be_visible()
