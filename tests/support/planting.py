"""Copies of shipped games with one mistake in them."""

import shutil

import rulespec
from rulespec import catalogue


def planted(tmp_path, game, old, new):
    """A copy of `game` in which the first `old` is `new`. The main file is searched first."""
    original = catalogue.shipped()[game]
    folder = shutil.copytree(original.parent, tmp_path / original.parent.name)
    for path in [folder / original.name, *sorted(folder.glob("*.rules"))]:
        if old in (text := path.read_text(encoding="utf-8")):
            path.write_text(text.replace(old, new, 1), encoding="utf-8")
            return rulespec.load(folder / original.name)
    raise AssertionError(f"{game} no longer says {old!r}")
