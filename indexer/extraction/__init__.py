"""From the bytes of a file to its text and metadata."""
