"""From ink to answers, on LiteRT. Knows neither Flask nor TensorFlow."""
