"""Release 0.1.0, from this repository's history, to be timed beside the present code."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.measuring import ROOT

_COMMIT = "0f5e002"


@contextmanager
def release() -> Iterator[Path | None]:
    """Its folder, or None in a checkout without that history."""
    with TemporaryDirectory() as folder:
        commands = (
            ["git", "clone", "--quiet", "--shared", "--no-checkout", str(ROOT), folder],
            ["git", "-C", folder, "checkout", "--quiet", _COMMIT],
        )
        failed = any(subprocess.run(each, capture_output=True).returncode for each in commands)
        yield None if failed else Path(folder)


def best_in_turn(code: str, name: str, folders: list[Path], rounds: int = 2) -> list[float]:
    """For each checkout, the highest figure that `code` prints there about the named game."""

    def figure(folder: Path) -> float:
        command = [sys.executable, "-c", code, name]
        return float(subprocess.check_output(command, cwd=folder, text=True))

    table = [[figure(folder) for folder in folders] for _ in range(rounds)]
    return [max(column) for column in zip(*table, strict=True)]
