"""Whole commands, each in a new process."""

import compileall
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import rulespec
from bench.measuring import ROOT, Row, python, seconds, under
from rulespec import catalogue
from rulespec.syntax import nodes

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


def solving() -> Iterator[Row]:
    _compile_packages()
    for name in ("pig", "leduc_poker", "kuhn_poker", "tic_tac_toe"):
        objective = "score" if "poker" in name else "win"
        arguments = "solve", str(ROOT / "examples" / f"{name}.rules"), "--objective", objective
        yield under(f"Solving {name}", min(_timed(*arguments) for _ in range(2)), 20)


def _edit_rule(path: Path) -> None:
    """The first rule sets a new variable, which renumbers the cells."""
    rule = next(each for each in rulespec.load(path).declarations if each.keyword == "rule")
    assert isinstance(rule, nodes.Rule)
    file, first = Path(rule.span.file), rule.body[0].span
    lines = file.read_text(encoding="utf-8").splitlines(keepends=True)
    lines.insert(first.line - 1, " " * (first.column - 1) + "edited = true\n")
    lines.insert(rule.span.line - 1, "var edited: bool = false, hidden\n")
    file.write_text("".join(lines), encoding="utf-8")


def _edit_comment(path: Path) -> None:
    path.write_text("# A comment.\n" + path.read_text(encoding="utf-8"), encoding="utf-8")


def checks() -> Iterator[Row]:
    _compile_packages()
    for name in catalogue.shipped():
        players = "--players", str(rulespec.load(name).player_counts()[0])
        command, shipped = f"`rulespec check {name} {' '.join(players)}`", catalogue.locate(name)
        with TemporaryDirectory() as empty, patch.dict(os.environ, RULESPEC_CACHE=empty):
            path = shutil.copytree(shipped.parent, Path(empty, "game")) / shipped.name
            arguments = "check", str(path), *players, "--replays", str(Path(empty, "replays"))
            yield under(f"{command}, cold", _timed(*arguments), 15)
            _edit_rule(path)
            yield under(f"{command}, after an edit to one rule", _timed(*arguments), 5)
            _edit_comment(path)
            yield under(f"{command}, after an edit to a comment", _timed(*arguments), 1)
