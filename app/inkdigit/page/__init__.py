"""From a page to its numbers and tables: find, crop, read, assemble, trust."""
