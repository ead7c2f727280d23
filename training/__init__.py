"""Scripts that rebuild every shipped model. Run one with `python -m training.NAME`."""
