"""The cache folder, and writing a file so that a failure leaves the earlier one whole."""

import os
from pathlib import Path
from uuid import uuid4

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("RULESPEC_CACHE") or user_cache_path("rulespec"))


def write_atomically(path: Path, data: bytes) -> None:
    """May raise `OSError`. A link is written through, and an earlier file keeps its mode."""
    if path.exists() and not path.is_file():
        path.write_bytes(data)
        return
    path = path.resolve()
    draft = path.with_name(f".{uuid4().hex}.tmp")
    try:
        draft.write_bytes(data)
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
