"""Trained networks, as they are stored and run."""
