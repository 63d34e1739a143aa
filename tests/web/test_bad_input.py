import io
import json

import numpy as np
import pytest
from drawings import SEVEN, cover, file_of, paint
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from inkdigit.inputs import limits

PNG = file_of(paint(cover(SEVEN)))


def empty_png(width, height):
    file = io.BytesIO()
    Image.new("1", (width, height)).save(file, "PNG")
    return file.getvalue()


BAD = {
    "broken JSON": (b'{"strokes": [', "invalid_json", "body"),
    "NaN": (b'{"pixels": [NaN]}', "invalid_json", "NaN"),
    "infinite": (b'{"strokes": [[[1e999, 0]]]}', "invalid_value", "strokes"),
    "deep": (b'{"pixels":' + b"[" * 99_999 + b"]" * 99_999 + b"}", "too_deep", "nested"),
    "fairly deep": (b'{"pixels":' + b"[" * 40 + b"]" * 40 + b"}", "too_deep", "pixels"),
    "ragged": ({"pixels": [[1, 2], [3]]}, "ragged_array", "pixels"),
    "783 numbers": ({"pixels": [0] * 783}, "invalid_shape", "783"),
    "words": ({"pixels": ["a"] * 784}, "invalid_value", "pixels[0]"),
    "out of range": ({"pixels": [-90] * 784}, "out_of_range", "-90"),
    "half a point": ({"strokes": [[[1]]]}, "invalid_value", "strokes[0][0]"),
    "two drawings": (
        {"strokes": SEVEN, "pixels": [0] * 784},
        "several_drawings",
        "strokes and pixels",
    ),
    "drawing and batch": ({"strokes": SEVEN, "instances": []}, "several_drawings", "instances"),
    "no drawing": ({}, "no_drawing", "strokes"),
    "no body": (b"", "no_drawing", "empty"),
    "unknown model": ({"strokes": SEVEN, "model": "linereader"}, "unknown_model", "bpcnn"),
    "threshold": ({"strokes": SEVEN, "threshold": 2}, "invalid_value", "threshold"),
    "an address": ({"image": "https://example.invalid/7.png"}, "invalid_base64", "image"),
    "truncated": (PNG[: len(PNG) // 2], "damaged_image", "truncated"),
    "a broken PDF": (b"%PDF-1.7", "damaged_image", "PDF"),
    "a bomb": (empty_png(20_000, 20_000), "image_too_large", "pixels"),
}


@pytest.mark.parametrize("route", ["/predict", "/read"])
@pytest.mark.parametrize("case", BAD)
def test_the_cause_is_named(client, route, case):
    body, code, word = BAD[case]
    response = client.post(route, data=body if isinstance(body, bytes) else json.dumps(body))
    assert 400 <= response.status_code < 500
    assert response.json["error"]["code"] == code
    assert word in response.json["error"]["message"]


def test_other_failures_have_the_same_shape(client):
    assert client.get("/predict").json["error"]["code"] == "method_not_allowed"
    assert client.get("/nowhere").json["error"]["code"] == "not_found"


def test_scattered_strokes_count_against_the_budget(client, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_PIXELS", 10_000_000)
    scattered = {"strokes": [[[0, 0], [0, 6]], [[900, 900], [900, 906]]]}
    first, second = client.post("/read", json={"instances": [scattered] * 2}).json["predictions"]
    assert (len(first["pages"]), second["error"]["code"]) == (1, "over_budget")


def test_a_fifty_megapixel_photo_is_read(client):
    photo = Image.fromarray(paint(cover(SEVEN), paper=(200, 195, 185))).resize((8160, 6144))
    assert client.post("/predict", data=file_of(np.asarray(photo), "JPEG")).json["digit"] == 7


leaves = st.none() | st.booleans() | st.integers(-5, 300) | st.floats() | st.text(max_size=5)
values = st.recursive(
    leaves,
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["strokes", "pixels", "image"]), inner)
    ),
)
keys = st.sampled_from(
    ["strokes", "image", "pixels", "instances", "model", "models", "threshold", "format", "label"]
)


@given(
    st.sampled_from(["/predict", "/read", "/corrections"]),
    st.dictionaries(keys, values, max_size=2),
)
def test_no_json_gives_a_500(client, route, body):
    response = client.post(route, data=json.dumps(body), content_type="application/json")
    assert response.status_code < 500
    assert ("error" in response.json) == (response.status_code >= 400)
