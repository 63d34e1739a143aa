"""Generated handwriting: the ways of writing that MNIST lacks, and what is no digit."""
