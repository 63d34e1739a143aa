import cv2
import numpy as np
import pages
import pytest
from pages import read

from inkdigit.inputs.files import Picture
from inkdigit.networks.catalogue import digit_models
from inkdigit.page import canvas, finding, stages, trust
from inkdigit.page.evidence import gather
from inkdigit.page.maps import CELL, Map
from inkdigit.training.pages import sources, validation


@pytest.fixture(scope="module")
def outcomes(networks):
    # Errors cluster by page, so fewer pages cannot tell 2% of wrong ones from 3%.
    known = validation.generated(np.random.default_rng(77), sources.built_in("validation"), 1000)
    found = validation.outcomes(known, networks)
    return np.array([(each.piece.confidence, each.is_right) for each in found]).T


def test_wrong_readings_have_a_low_confidence(outcomes):
    confidences, right = outcomes
    assert (right == 0).sum() > 30
    assert np.median(confidences[right == 0]) < 0.6 < 0.9 < np.median(confidences[right == 1])
    assert right[confidences >= pages.reading.DEFAULT_THRESHOLD].mean() > 0.975


def test_confidence_is_the_chance_of_being_right(outcomes):
    confidences, right = outcomes
    for low, high in ((0, 0.5), (0.5, 0.9), (0.9, 1.1)):
        inside = (confidences >= low) & (confidences < high)
        assert confidences[inside].mean() == pytest.approx(right[inside].mean(), abs=0.12)


def test_the_threshold_decides_the_status_and_not_the_text(networks):
    lenient, strict = (read(networks, pages.penned("2058"), threshold=t) for t in (0, 1))
    assert (lenient.status, strict.status) == ("ok", "uncertain")
    assert lenient.text == strict.text == "2058"


def test_a_line_is_ok_by_its_own_confidence(networks):
    page = pages.page_of(["2058   347   96"])
    least = min(number.confidence for number in read(networks, page).numbers)
    found = read(networks, page, threshold=least)
    assert (found.status, found.lines[0].status) == ("ok", "uncertain")


@pytest.mark.parametrize("model", digit_models())
@pytest.mark.parametrize("word", ["Apples", "Sugar", "Total", "٣٧٤٨"])
def test_words_are_unread_whichever_network_gives_the_second_opinion(networks, word, model):
    found = read(networks, pages.typeset(word), classifier=networks[model])
    assert (found.status, [each.kind for each in found.unread]) == ("no_number", ["word"])


def test_a_lone_digit_among_words_is_never_ok(networks):
    found = read(networks, pages.typeset("page 7 of the book"))
    assert (found.text, found.status) == ("7", "uncertain")


def test_a_unit_is_left_out_and_reported(networks):
    found = read(networks, pages.typeset("160.32 kg"))
    assert (found.text, [each.kind for each in found.unread]) == ("160.32", ["word"])


def test_a_struck_out_number_is_unread(networks):
    page = np.full((160, 520), 255, np.uint8)
    right = int(pages.write_on(page, "1843", 40, 80, 44))
    cv2.line(page, (34, 84), (right + 6, 76), 30, 2, cv2.LINE_AA)
    cv2.line(page, (34, 74), (right + 6, 86), 30, 2, cv2.LINE_AA)
    pages.write_on(page, "4756", right + 50, 80, 44)
    found = read(networks, page)
    assert (found.text, [each.kind for each in found.unread]) == ("4756", ["struck_out"])


def test_ink_that_nothing_explains_is_reported_and_leaves_doubt(networks):
    spiral = np.linspace(0, 20, 120)
    drawn = np.column_stack((np.cos(spiral), np.sin(spiral))) * 9 * spiral[:, None] + (800, 400)
    found = read(networks, [*pages.penned("2058"), drawn])
    assert (found.text, found.status) == ("2058", "uncertain")
    assert "unknown" in [each.kind for each in found.unread]


@pytest.mark.parametrize(("confidence", "kind"), [(0.1, "unknown"), (0.6, "number")])
def test_a_most_unlikely_lone_digit_is_reported_as_unread(networks, confidence, kind):
    drawn = canvas.of(Picture(pages.page_of(["2058", "7"])))
    judged = stages.run(drawn, networks, networks["deepcnn"]).evidence
    for piece in judged:
        piece.confidence = confidence
    trust.set_aside(judged)
    assert [piece.kind for piece in judged] == ["number", kind]


def test_a_tap_is_no_digit(networks):
    assert read(networks, [np.array([[10.0, 10], [10, 10]])]).status == "no_number"


def test_a_list_loses_nothing(networks):
    lines = "7 1 12 305 1 48 11 9 260".split()
    assert read(networks, pages.page_of(lines)).text.split() == lines


def test_a_stray_stroke_is_reported_and_leaves_doubt(networks):
    found = read(networks, [np.array([[700, 300.0], [706, 304]]), *pages.penned("2058")])
    assert (found.text, found.status) == ("2058", "uncertain")
    assert [each.kind for each in found.unread] == ["unknown"]


@pytest.mark.parametrize(("text", "adds_up"), [("7+5=12", True), ("7+6=12", False)])
def test_a_true_equation_is_evidence_and_a_false_one_is_not_mended(networks, text, adds_up):
    judged = stages.run(canvas.of(pages.penned(text)), networks, networks["deepcnn"]).evidence
    assert [(piece.text, each.adds_up) for piece, each in judged.items()] == [(text, adds_up)]


@pytest.mark.parametrize(("place", "is_doubted"), [(0.5, True), (-0.3, False), (1.3, False)])
def test_a_rule_that_is_half_seen_within_a_number_leaves_doubt(networks, place, is_doubted):
    made = stages.run(canvas.of(Picture(pages.page_of(["28"]))), networks, networks["deepcnn"])
    (piece,) = made.evidence
    x = piece.run.at(np.array([place * piece.run.length]))[0, 0]
    made.look.maps[:, int(x / CELL), Map.UPRIGHT_RULE] = 60
    evidence = gather(made.lines, made.grids, made.look, np.empty((0, 4)), False)[piece]
    after = trust.confidence(piece, evidence, networks["linereader"].record["trust"])
    assert (after < pages.reading.DEFAULT_THRESHOLD <= piece.confidence) == is_doubted


def test_writing_that_the_last_look_misses_is_kept_from_the_earlier_ones(networks):
    page, finder = pages.page_of(["2058", "7"]), networks["inkfinder"]
    surveyed = finding.survey(page, finder)._replace(looks=[])
    seen, missed = (finding.upright(each, finder, surveyed, 0) for each in (page, 0 * page))
    assert len(seen.runs) == len(missed.runs) == 2
