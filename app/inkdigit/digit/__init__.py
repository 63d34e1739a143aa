"""From ink to the 28×28 normal form, and from that to the answer about one digit."""
