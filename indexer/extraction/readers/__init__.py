"""One reader for each format, imported only when a file of that format is met."""
