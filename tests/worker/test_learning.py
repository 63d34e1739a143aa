import numpy as np
from drawings import as_json
from servers import wait_until

from inkdigit.training.handwriting.hand import write, write_digit

# An Arabic-Indic four, which looks like a 3 in a mirror.
UNKNOWN_FOUR = "52,4 22,4 10,22 38,44! 6,62 4,90 30,100 60,94"


def test_twenty_corrections_teach_a_new_way_of_writing(server):
    rng = np.random.default_rng(3)
    drawings = [{"strokes": as_json(write(rng, UNKNOWN_FOUR, 0.7))} for _ in range(220)]

    def share_right():
        answers = server.call("/predict", {"instances": drawings[20:]})[1]["predictions"]
        return np.mean([answer["digit"] == 4 for answer in answers]), answers[0]["version"]

    assert share_right()[0] < 0.2
    for drawing in drawings[:20]:
        assert server.call("/corrections", drawing | {"label": "4"})[0] == 201
    server.call("/admin/api/corrections/review", {"action": "approve", "ids": list(range(1, 21))})
    job = server.run_job(model="deepcnn")
    assert job["promoted"], job["reason"]
    assert "corrections" in [row["slice"] for row in job["comparison"]]
    assert wait_until(lambda: (found := share_right())[1] == 2 and found)[0] >= 0.9
    new, old = (
        row["summary"]["test"]["mnist"]
        for row in server.call("/admin/api/models/deepcnn/versions")[1]["versions"]
    )
    assert new >= old - 0.001 - 1e-9


def test_corrected_numbers_teach_the_reader_a_hand(server):
    rng = np.random.default_rng(3)

    def number(text):
        strokes = []
        for index, digit in enumerate(text):
            figure = write(rng, UNKNOWN_FOUR, 0.7) if digit == "4" else write_digit(rng, int(digit))
            strokes += [stroke + (85 * index, 0) for stroke in figure]
        return {"label": text, "strokes": as_json(strokes)}

    numbers = [number(f"{rng.integers(1, 10)}4{rng.integers(10)}") for _ in range(120)]

    def share_right():
        unseen = [{"strokes": each["strokes"]} for each in numbers[60:]]
        answers = server.call("/read", {"instances": unseen})[1]["predictions"]
        return np.mean(
            [a["text"] == n["label"] for a, n in zip(answers, numbers[60:], strict=True)]
        )

    assert share_right() < 0.3
    assert server.call("/corrections", {"instances": numbers[:60]})[0] == 201
    server.call("/admin/api/corrections/review", {"action": "approve", "ids": list(range(1, 61))})
    job = server.run_job(model="linereader")
    assert job["promoted"], job["reason"]
    assert "corrections" in [row["slice"] for row in job["comparison"]]
    assert wait_until(lambda: share_right() > 0.7, 10)
