"""What users send: files, pages, arrays, strokes and labelled samples, and their limits."""
