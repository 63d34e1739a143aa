"""What the two page networks are asked to make small."""

import tensorflow as tf

from inkdigit.page.alphabet import INDEX, WORD
from inkdigit.page.maps import Map
from inkdigit.training.pages.patches import BAND_KNOWN, REST_KNOWN
from inkdigit.training.pages.strips import PLACES, TEXT


def of_reader(labels: tf.Tensor, logits: tf.Tensor) -> tf.Tensor:
    """CTC, and a pull towards the known places, which gives characters their boxes."""
    labels = tf.cast(labels, tf.int32)
    text, places = labels[:, TEXT], labels[:, PLACES]
    frames = tf.fill(tf.shape(logits)[:1], tf.shape(logits)[1])
    order = tf.nn.ctc_loss(
        tf.sparse.from_dense(text), logits, None, frames, logits_time_major=False, blank_index=0
    )
    misplaced = tf.nn.sparse_softmax_cross_entropy_with_logits(tf.maximum(places, 0), logits)
    # A word has many frames, and would otherwise outweigh the digits that resemble it.
    pull = tf.where(places >= INDEX[WORD], 0.08, tf.where(places >= 0, 0.2, 0))
    return (
        tf.reduce_mean(order + tf.reduce_sum(pull * misplaced, axis=1)) / 20
    )  # about a character's share


def of_finder(targets: tf.Tensor, logits: tf.Tensor) -> tf.Tensor:
    targets = tf.cast(targets, tf.float32) / 255
    wanted = targets[..., : len(Map)]
    bases = tf.gather(targets, [BAND_KNOWN, REST_KNOWN, Map.BAND], axis=-1)
    # What each map's error counts for: where the band is known, the rest is, and inside the band.
    weights = [
        [4, 0, 0, 0, 0, 0, 0, 0, 0],
        [0, 0.5, 0.7, 0.7, 0, 0, 0, 0, 0],
        [1, 0, 0, 0, 1.5, 0.5, 40, 2.5, 2.5],
    ]
    errors = tf.nn.sigmoid_cross_entropy_with_logits(wanted, logits)
    flat = tf.matmul(tf.reshape(bases, (-1, 3)), tf.reshape(errors, (-1, len(Map))), True)
    return tf.reduce_sum(flat * weights) / tf.cast(tf.size(wanted) // len(Map), tf.float32)
