"""Inkdigit reads handwritten digits."""
