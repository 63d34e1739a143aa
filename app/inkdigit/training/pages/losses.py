"""What the two page networks are asked to make small."""

import tensorflow as tf

from inkdigit.page.alphabet import CLASSES, GAP, INDEX, KIND, NOTHING, NUMBER
from inkdigit.page.maps import Map
from inkdigit.training.pages.patches import BAND_KNOWN, REST_KNOWN
from inkdigit.training.pages.strips import KINDS, PLACES, TEXT

_CHARACTERS_PER_STRIP = 20


def of_reader(labels: tf.Tensor, logits: tf.Tensor) -> tf.Tensor:
    """CTC on the numbers, a pull towards their characters' places, and the kind of each frame."""
    labels = tf.cast(labels, tf.int32)
    spelt, kinds = logits[..., : len(CLASSES)], logits[..., len(CLASSES) :]
    # Nothing is asked of the characters within a word, so they stay a reading of it as a number.
    spelt = tf.where(labels[:, KINDS, :, None] > KIND[NUMBER], _surely(NOTHING), spelt)
    order = _ctc(labels[:, TEXT], spelt)
    placed = 0.2 * _where_known(labels[:, PLACES], spelt)
    per_strip = order + placed + 0.15 * _where_known(labels[:, KINDS], kinds)
    return tf.reduce_mean(per_strip) / _CHARACTERS_PER_STRIP


def _ctc(text: tf.Tensor, logits: tf.Tensor) -> tf.Tensor:
    """TensorFlow refuses an empty text, so each begins with a gap, in a frame of its own."""
    text = tf.sparse.from_dense(tf.pad(text, [[0, 0], [1, 0]], constant_values=INDEX[GAP]))
    logits = tf.concat([0 * logits[:, :1] + _surely(GAP), logits], axis=1)
    frames = tf.fill(tf.shape(logits)[:1], tf.shape(logits)[1])
    return tf.nn.ctc_loss(text, logits, None, frames, logits_time_major=False, blank_index=0)


def _surely(name: str) -> tf.Tensor:
    return tf.one_hot(INDEX[name], len(CLASSES), 30.0)


def _where_known(wanted: tf.Tensor, logits: tf.Tensor) -> tf.Tensor:
    errors = tf.nn.sparse_softmax_cross_entropy_with_logits(tf.maximum(wanted, 0), logits)
    return tf.reduce_sum(tf.where(wanted >= 0, errors, 0), axis=1)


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
