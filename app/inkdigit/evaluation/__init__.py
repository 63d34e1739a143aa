"""Measures the networks on labelled samples."""
