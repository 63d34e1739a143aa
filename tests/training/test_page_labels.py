import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from inkdigit.page.alphabet import CLASSES, INDEX, KIND, KINDS, NOTHING, NUMBER, WORD
from inkdigit.page.decoding import Answer
from inkdigit.page.evidence import Evidence
from inkdigit.training.pages import aligning, glyphs, losses, strips, trusting
from inkdigit.training.pages.marks import ANY, Mark, by_frame, text_of


def test_frames_go_with_the_nearest_writing():
    marks = [Mark("1", 1, 3), Mark(" ", 3, 4), Mark("2", 4, 6), Mark(" ", 6, 8), Mark(WORD, 8, 10)]
    places, kinds = by_frame(marks, 12)
    assert text_of(marks) == "1 2"
    assert "".join("." if each == ANY else CLASSES[each] for each in places) == "..1..2......"
    assert "".join(KINDS[each] for each in kinds) == "#######wwwww"


@given(st.lists(st.tuples(st.sampled_from("0117,"), st.integers(1, 6)), min_size=1, max_size=8))
def test_a_text_is_placed_where_it_was_seen_and_not_on_a_neighbour(written):
    seen = "".join(NOTHING * before + name for name, before in written)
    frames = np.eye(len(CLASSES))[[INDEX[name] for name in "_5___" + seen + "___4"]]
    answer = Answer(frames, np.eye(len(KINDS))[[KIND[NUMBER]] * len(frames)], frames)
    marks, chance = aligning.marks_of(answer, seen.replace(NOTHING, ""))
    wanted = [(name, 5.5 + index) for index, name in enumerate(seen) if name != NOTHING]
    assert [(m.name, pytest.approx((m.left + m.right) / 2)) for m in marks] == wanted
    assert chance == pytest.approx(0, abs=1e-3)


def test_within_a_word_only_the_kind_is_learnt():
    frames = by_frame([Mark(WORD, 0, 40)], 40)
    labels = strips.packed([strips.Crop(np.zeros((32, 80), np.uint8), "", frames)]).labels
    logits = tf.Variable(np.zeros((1, labels.shape[-1], len(CLASSES) + len(KINDS)), np.float32))
    with tf.GradientTape() as tape:
        loss = losses.of_reader(labels, logits)
    within = tape.gradient(loss, logits).numpy()[0, 2:42]
    assert not within[:, : len(CLASSES)].any()
    assert (within[:, len(CLASSES) + KIND[WORD]] < 0).all()


def test_thinning_keeps_a_slanted_stroke_whole():
    mask = np.eye(40, dtype=bool) | np.eye(40, k=1, dtype=bool)
    assert np.ptp(glyphs.from_mask(np.pad(mask, 3), True), axis=0).min() > 35


def test_the_trust_finds_a_ceiling_that_no_likelihood_lifts():
    rng, columns = np.random.default_rng(0), {n: i for i, n in enumerate(Evidence._fields)}
    evidence = np.zeros((20_000, len(columns)))
    likelihood, crowding = rng.uniform(-2, 9, len(evidence)), rng.random(len(evidence)) < 0.3
    evidence[:, columns["base"]] = 1
    evidence[:, columns["likelihood"]], evidence[:, columns["crowding"]] = likelihood, crowding
    chances = expit(likelihood) * np.where(crowding, 0.7, 0.99)
    weights = trusting.weights_for(evidence, rng.random(len(chances)) < chances)
    fitted = expit(evidence @ np.array([[*each.values()] for each in weights]).T).prod(axis=1)
    assert np.abs(fitted - chances).mean() < 0.01
