import pytest
from servers import OPERATOR

from inkdigit.networks.weights import Weights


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
    for seed in range(25):
        operator.post("/admin/api/jobs", json={"model": "bpcnn", "seed": seed})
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


def test_a_double_click_starts_one_job(operator):
    def start(**more):
        return operator.post("/admin/api/jobs", json={"model": "bpcnn", **more}).json["id"]

    assert [start(), start(), start(seed=1)] == [1, 1, 2]
    operator.post("/admin/api/jobs/1/cancel")
    assert start() == 3
