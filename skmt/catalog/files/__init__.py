"""The files and pages as they were last read, with what OCR found in them and what was left out."""
