"""A collection's settings."""

import os
from pathlib import Path

import platformdirs


def default_home() -> Path:
    return Path(os.environ.get("SKMT_HOME") or platformdirs.user_data_dir("skmt"))
