"""Networks, their data and their fitting. The only package that imports TensorFlow."""
