"""Whole commands, each in a new process."""

import compileall
import os
from collections.abc import Iterator
from tempfile import TemporaryDirectory
from unittest.mock import patch

import rulespec
from bench.measuring import ROOT, Row, python, seconds, under
from rulespec import catalogue

# `check` gives 1 for a violation and 3 for an open check, which are answers too.
_ANSWERS = (0, 1, 3)


def _timed(*arguments: str) -> float:
    def run() -> None:
        done = python("from cli import main; main()", *arguments)
        if done.returncode not in _ANSWERS or not done.stdout:
            raise SystemExit(f"`rulespec {' '.join(arguments)}` failed:\n{done.stderr}")

    return seconds(run)


def _compile_packages() -> None:
    """As pip does on installing. Otherwise a setting could make every run compile them anew."""
    for package in ("engines", "properties", "reports", "rulespec", "variants"):
        compileall.compile_dir(ROOT / package, quiet=1)
    compileall.compile_file(ROOT / "cli.py", quiet=1)


def startup() -> Iterator[Row]:
    _compile_packages()
    for argument in ("--help", "list"):
        yield under(f"`rulespec {argument}`", min(_timed(argument) for _ in range(5)), 0.3)


def checks() -> Iterator[Row]:
    _compile_packages()
    for name in catalogue.shipped():
        arguments = "check", name, "--players", str(rulespec.load(name).player_counts()[0])
        command = f"`rulespec {' '.join(arguments)}`"
        with TemporaryDirectory() as empty, patch.dict(os.environ, RULESPEC_CACHE=empty):
            yield under(f"{command}, cold", _timed(*arguments), 60)
            yield under(f"{command}, repeated", _timed(*arguments), 2)
