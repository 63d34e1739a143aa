"""Files of several pages, and the routes of the checking view."""

import base64
import io
import json

import numpy as np
import openpyxl
import pytest
from drawings import SEVEN, as_image, cover, file_of, paint
from pages import page_of
from PIL import Image

from inkdigit.page import results

TEXTS = ["2048", "573", "90416"]


def document(kind="TIFF", texts=TEXTS, **options):
    first, *others = (Image.fromarray(page_of([text])) for text in texts)
    file = io.BytesIO()
    first.save(file, kind, save_all=True, append_images=others, **options)
    return file.getvalue()


def lines_of(response):
    with response:
        return [json.loads(line) for line in response.data.splitlines()]


@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
def test_every_page_is_read_and_predict_says_why_it_takes_one(client, kind):
    answer = client.post("/read", data=document(kind)).json
    assert [(each["page"], each["text"]) for each in answer["numbers"]] == [*enumerate(TEXTS, 1)]
    assert len(answer["pages"]) == 3
    refusal = client.post("/predict", data=document(kind)).json["error"]
    assert (refusal["code"], "3 pages" in refusal["message"]) == ("several_pages", True)


def test_each_route_has_its_own_default_threshold(client):
    paths = client.get("/openapi.json").json["paths"]
    defaults = [
        each["schema"]["default"]
        for route in ("/predict", "/read")
        for each in paths[route]["post"]["parameters"]
        if each["name"] == "threshold"
    ]
    assert defaults == [0.5, results.DEFAULT_THRESHOLD]


def test_pages_stream_one_by_one_with_the_same_numbers_and_a_preview(client):
    whole = client.post("/read", data=document()).json
    lines = lines_of(client.post("/read/pages", data=document()))
    assert [(line["page"], line["of"]) for line in lines] == [(1, 3), (2, 3), (3, 3)]
    assert [each for line in lines for each in line["reading"]["numbers"]] == whole["numbers"]
    preview = np.asarray(Image.open(io.BytesIO(base64.b64decode(lines[1]["preview"]))), float)
    assert np.abs(preview - page_of([TEXTS[1]])).mean() < 3
    later = lines_of(client.post("/read/pages?from=3&preview=false", data=document()))
    assert later == [lines[2] | {"preview": None}]


def test_a_large_page_s_preview_is_reduced_and_keeps_its_colours(client):
    (line,) = lines_of(
        client.post("/read/pages", data=file_of(np.full((30, 4800, 3), (200, 0, 0), np.uint8)))
    )
    preview = Image.open(io.BytesIO(base64.b64decode(line["preview"])))
    assert (preview.size, preview.getpixel((9, 9))[0] > 190) == ((2400, 15), True)


def test_a_broken_page_ends_the_stream_with_its_error(client):
    lines = lines_of(client.post("/read/pages", data=document()[:-2000]))
    assert [line.get("page") for line in lines] == [1, 2, None]
    assert lines[2]["error"]["message"].startswith("page 3: ")
    assert client.post("/read/pages", data=b"no picture").status_code == 415
    assert client.post("/read/pages?from=4", data=document()).status_code == 400


def test_one_request_tells_a_digit_from_a_number(client):
    seven, number = file_of(paint(cover(SEVEN))), file_of(page_of(["2048"]))
    assert client.post("/predict?number=true", data=seven).json["number"] is None
    (line,) = client.post("/predict?number=true&format=4", data=number).json["number"]["lines"]
    assert (line["text"], line["valid"]) == ("2048", True)


def test_tensorflow_serving_s_instances(client):
    sent = {"b64": as_image(paint(cover(SEVEN)))["image"]}
    answers = client.post("/predict", json={"instances": [sent, {"image": sent}]}).json
    assert [answer["digit"] for answer in answers["predictions"]] == [7, 7]


def test_edited_tables_become_a_workbook_or_csv(client):
    tables = {"tables": [{"rows": [[{"text": "3.5"}, {"text": "007"}, {"text": "=1+1"}]]}]}
    response = client.post("/export", json=tables)
    assert "inkdigit.xlsx" in response.headers["Content-Disposition"]
    cells = next(openpyxl.load_workbook(io.BytesIO(response.data)).worksheets[0].rows)
    assert [(cell.value, cell.data_type) for cell in cells] == [
        (3.5, "n"),
        ("007", "s"),
        ("=1+1", "s"),
    ]
    as_csv = client.post("/export?format=csv", json=tables)
    assert (as_csv.content_type, b"3.5" in as_csv.data) == ("text/csv; charset=utf-8", True)
    assert client.post("/export?format=pdf", json=tables).json["error"]["field"] == "format"


def test_edited_texts_are_checked_against_a_format(client):
    texts = ["4111111111111111", "4111111111111112", "12"]
    assert client.post("/check", json={"format": "card", "texts": texts}).json["checks"] == [
        {"valid": True},
        {"valid": False, "problem": "wrong check digit"},
        {"valid": False, "problem": "not 12 to 19 digits"},
    ]
