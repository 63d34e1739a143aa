import base64
import io
import json

import numpy as np
import pytest
from drawings import ONE, SEVEN, WAYS_TO_SEND, as_image, as_json, cover, paint, written
from PIL import Image
from servers import OPERATOR

from inkdigit.networks.weights import Weights


@pytest.fixture
def operator(make_client, either_setup):
    client = make_client(either_setup)
    client.environ_base["HTTP_AUTHORIZATION"] = OPERATOR["Authorization"]
    return client


def review(operator, action, *ids, **more):
    return operator.post(
        "/admin/api/corrections/review", json={"action": action, "ids": ids, **more}
    )


def exported(operator, state="approved"):
    return operator.get(f"/admin/api/corrections/export?state={state}").data


def test_a_job_defaults_to_a_fine_tune_of_the_live_version(operator):
    job = operator.post("/admin/api/jobs", json={"model": "bpcnn", "learning_rate": 10}).json
    assert (job["state"], job["parent"], job["recipe"]["name"]) == ("queued", 1, "fine-tune")
    assert operator.post(f"/admin/api/jobs/{job['id']}/cancel").json["state"] == "cancelled"


@pytest.mark.parametrize(
    "wrong",
    [
        {"model": "x"},
        {"recipe": "blog"},
        {"epochs": 0},
        {"learning_rate": 0},
        {"learning_rate": 10.1},
        {"noise": 2},
        {"seed": "a"},
        {"from_version": 9},
    ],
    ids=str,
)
def test_a_wrong_value_names_its_field(client, wrong):
    response = client.post("/admin/api/jobs", json={"model": "bpcnn"} | wrong, headers=OPERATOR)
    assert (response.status_code, response.json["error"]["field"]) == (400, *wrong)


@pytest.mark.parametrize(
    "path",
    [
        "jobs/9",
        f"jobs/{10**30}",
        "models/x%00/versions/1",
        f"models/bpcnn/versions/{10**30}",
        "models/bpcnn/versions/1/w12.mat",
    ],
)
def test_what_does_not_exist_is_404(operator, path):
    assert operator.get(f"/admin/api/{path}").status_code == 404


def test_the_history_comes_in_pages(operator):
    for _ in range(25):
        operator.post("/admin/api/jobs", json={"model": "bpcnn"})
    first, second = (
        operator.get("/admin/api/jobs").json,
        operator.get("/admin/api/jobs?before=6").json,
    )
    assert [job["id"] for job in first["jobs"] + second["jobs"]] == list(range(25, 0, -1))
    assert (first["more"], second["more"]) == (True, False)


def test_versions_download(operator):
    for kind in ("keras", "tflite"):
        assert operator.get(f"/admin/api/models/bpcnn/versions/1/{kind}").data == getattr(
            Weights.load("bpcnn"), kind
        )


def test_corrections_count_only_once_approved(operator):
    operator.post("/predict", json={"strokes": ONE})
    for strokes in (SEVEN, SEVEN, ONE):
        operator.post("/corrections", json={"strokes": strokes, "label": "1"})
    assert operator.get("/admin/api/corrections").json["counts"] == {"pending": 2, "approved": 0}
    assert exported(operator) == b""
    review(operator, "relabel", 1, label="7")
    review(operator, "approve", 1)
    review(operator, "delete", 2)
    operator.post(
        "/corrections", json={"strokes": SEVEN, "label": "3"}
    )  # a visitor cannot undo that
    assert json.loads(exported(operator)) == {"label": "7", "strokes": SEVEN}
    assert exported(operator, "pending") == b""


def test_of_a_picture_only_the_ink_is_kept(operator, tmp_path):
    exif = Image.Exif()
    exif[0x013B] = "private"
    operator.post(
        "/corrections",
        json=as_image(paint(cover(SEVEN, canvas=(600, 800))), "JPEG", exif=exif) | {"label": "7"},
    )
    kept = json.loads(exported(operator, "pending"))
    image = Image.open(io.BytesIO(base64.b64decode(kept["image"])))
    assert (max(image.size), image.mode, dict(image.getexif())) == (98, "L", {})
    assert operator.post("/predict", json=kept).json["digit"] == 7


def test_an_export_imports_as_itself(operator):
    rng = np.random.default_rng(0)
    ways = [
        WAYS_TO_SEND[way] for way in ("strokes", "shadow", "hairline", "dotted", "array on white")
    ]
    lines = [
        json.dumps(way(strokes, rng) | {"label": str(label)})
        for way in ways
        for strokes, label in written(4)
    ]

    def upload(content):
        return operator.post(
            "/admin/api/corrections/import?state=approved",
            data={"file": (io.BytesIO(content), "a")},
        ).json

    assert upload("\n".join(lines).encode()) == {"added": 20, "known": 0}
    assert upload(exported(operator)) == {"added": 0, "known": 20}
    half_bad = (
        json.dumps({"strokes": ONE, "label": "1"})
        + "\n"
        + json.dumps({"strokes": ONE, "label": "12"})
    )
    assert "line 2: label" in upload(half_bad.encode())["error"]["message"]
    assert len(exported(operator).splitlines()) == 20


def test_corrections_are_capped(operator, monkeypatch):
    monkeypatch.setattr("inkdigit.inputs.limits.PENDING_CORRECTIONS", 2)
    sent = [
        operator.post("/corrections", json={"strokes": as_json(strokes), "label": None})
        for strokes, _ in written(3)
    ]
    assert [response.status_code for response in sent] == [201, 201, 429]
