"""From a web page to its metadata, its main content and the rest of its text."""
