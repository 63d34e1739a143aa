"""The experiments of the two published methods, on the product's own training code."""
