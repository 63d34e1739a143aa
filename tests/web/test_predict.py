import base64
import io
import json
import textwrap

import numpy as np
import pages
import pytest
from drawings import ONE, SEVEN, as_json, cover, file_of, paint, small_array

from inkdigit.inputs import mnist

PNG = file_of(paint(cover(SEVEN)))
BASE64 = base64.b64encode(PNG).decode()
PIXELS = small_array(SEVEN)


@pytest.mark.parametrize("model", ["feedforward", "bpcnn", "deepcnn"])
def test_an_answer(client, model):
    answer = client.post("/predict", json={"strokes": SEVEN, "model": model}).json
    chances = answer.pop("probabilities")
    assert answer == {
        "status": "ok",
        "digit": 7,
        "confidence": chances[7],
        "model": model,
        "version": 1,
    }
    assert len(chances) == 10
    assert sum(chances) == pytest.approx(1)


@pytest.mark.parametrize(
    "sending",
    [
        {"json": {"image": f"data:image/png;base64,{BASE64}"}},
        {"json": {"image": "\r\n".join(textwrap.wrap(BASE64, 76))}},
        {"json": {"image": base64.urlsafe_b64encode(PNG).decode().rstrip("=")}},
        {"json": {"image": PIXELS.ravel().tolist()}},
        {"json": {"pixels": [PIXELS.ravel().tolist()], "strokes": None}},
        {"json": {"pixels": PIXELS[..., None].tolist()}},
        {"json": {"pixels": np.uint8(PIXELS > 0.5).tolist()}},
        {"json": {"pixels": paint(cover(SEVEN, 40, 4, (60, 50))).tolist()}},
        {"json": {"strokes": [[[x, y, 0.5] for x, y in SEVEN[0]]]}},
        {
            "data": "\ufeff\r\n"
            + json.dumps({"pixels": PIXELS.tolist()}, indent=2).replace("\n", "\r\n")
        },
        {
            "data": json.dumps({"strokes": SEVEN}),
            "content_type": "application/x-www-form-urlencoded",
        },
        {"data": PNG, "content_type": "application/x-www-form-urlencoded"},
        {"data": PNG, "content_type": "image/png"},
    ],
    ids=range(13),
)
def test_every_form_of_input(client, sending):
    assert client.post("/predict/", **sending).json["digit"] == 7


def test_files_take_options_from_the_form_or_the_query(client):
    assert (
        client.post("/predict", data={"file": (io.BytesIO(PNG), "a.png"), "model": "bpcnn"}).json[
            "model"
        ]
        == "bpcnn"
    )
    answer = client.post("/predict?models=bpcnn,feedforward&seen=true", data=PNG).json
    assert list(answer["answers"]) == ["bpcnn", "feedforward"]
    assert np.shape(answer["seen"]) == (28, 28)


def test_blank_uncertain_and_no_digit(client):
    def ask(**body):
        answer = client.post("/predict", json=body).json
        return (
            answer["status"],
            answer["digit"],
            answer["probabilities"] and round(sum(answer["probabilities"]), 6),
        )

    assert ask(strokes=[]) == ("blank", None, None)
    assert ask(strokes=SEVEN, threshold=1) == ("uncertain", None, 1)
    assert ask(strokes=as_json(pages.penned("10"))) == ("not_a_digit", None, 1)


def test_looking_inside(client):
    inside = client.post(
        "/predict", json={"strokes": SEVEN, "models": ["bpcnn", "feedforward"], "inside": True}
    ).json["inside"]
    assert np.shape(inside["relevance"]) == (28, 28)
    assert np.shape(inside["layers"]["feedforward"]["hidden"]) == (50,)
    assert np.shape(inside["layers"]["bpcnn"]["components"]) == (1, 28, 10)


def test_a_bad_instance_spoils_only_its_own_place(client):
    instances = [
        {"strokes": SEVEN},
        {"image": "?"},
        PIXELS.tolist(),
        None,
        [[1], []],
        {"strokes": ONE},
        BASE64,
    ]
    predictions = client.post("/predict", json={"instances": instances}).json["predictions"]
    assert [each.get("digit") for each in predictions] == [7, None, 7, None, None, 1, 7]
    assert ["error" in each for each in predictions] == [
        False,
        True,
        False,
        True,
        True,
        False,
        False,
    ]


def test_a_thousand_instances_keep_their_order(client):
    images, labels = mnist.load("validation").take(slice(1000))
    predictions = client.post("/predict", json={"instances": images.tolist()}).json["predictions"]
    assert np.mean([each["digit"] for each in predictions] == labels) > 0.98


def test_read_takes_the_same_bodies(client):
    instances = [{"strokes": as_json(pages.penned("100084"))}, {"pixels": "x"}, {"strokes": []}]
    number, bad, blank = client.post("/read", json={"instances": instances, "format": 6}).json[
        "predictions"
    ]
    assert (number["text"], number["lines"][0]["valid"]) == ("100084", True)
    assert "error" in bad
    assert (blank["status"], blank["text"], blank["lines"]) == ("blank", "", [])
    assert client.post("/read", data=file_of(pages.page_of(["3.14"]))).json["text"] == "3.14"


def test_the_server_describes_itself(client):
    assert [client.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]
    described = client.get("/models").json
    assert described["default"] == "deepcnn"
    assert {model["name"]: model["parameters"] for model in described["models"]}["bpcnn"] == 9183


@pytest.mark.parametrize(
    ("header", "language"),
    [("zh-CN,en;q=0.8", "zh-Hans"), ("de,en;q=0.5,zh;q=0.3", "en"), ("", "en")],
)
def test_the_page_speaks_the_browser_s_language(client, header, language):
    page = client.get("/", headers={"Accept-Language": header}).text
    assert f'<html lang="{language}"' in page
    assert "built-in method" not in page
