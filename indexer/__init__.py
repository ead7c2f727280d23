"""Sources, text extraction, the pipeline and the scheduler."""
