"""The cache folder, which keeps what is slow to fetch or to compute."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """It may not exist yet."""
    return Path(os.environ.get("ARPAD_CACHE") or platformdirs.user_cache_dir("arpad"))
