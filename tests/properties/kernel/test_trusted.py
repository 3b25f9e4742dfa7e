"""The manual's list of what a proof trusts is the whole truth."""

import ast
import re
from pathlib import Path

import grimp
import pytest

ROOT = Path(__file__).parents[3]
PACKAGES = "properties", "engines", "rulespec"
# They take no part in an argument, but could mislay or mislabel its verdict.
CARRIERS = "properties/checker.py", "properties/checking/", "properties/workers/"


def path_of(module):
    path = ROOT / module.replace(".", "/")
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@pytest.fixture(scope="module")
def trusted():
    """By path, the lines of the kernel, of all that it imports, and of the carriers."""
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    kernel = {"properties.kernel", *graph.find_descendants("properties.kernel")}
    paths = {*map(path_of, kernel.union(*map(graph.find_upstream_modules, kernel)))}
    paths |= {*ROOT.glob("engines/native/runtime/*.h")}
    paths |= {each for each in ROOT.glob("properties/**/*.py") if name(each).startswith(CARRIERS)}
    return {name(each): each.read_text(encoding="utf-8").count("\n") for each in paths}


def name(path):
    return path.relative_to(ROOT).as_posix()


def listed():
    """For each row of the table, its paths and its lines."""
    page = (ROOT / "docs" / "checks.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (`\w+/.*?) \| ([\d,]+) \|", page.partition("| Trusted |")[2], re.M)
    return {tuple(re.findall("`(.+?)`", paths)): int(n.replace(",", "")) for paths, n in rows}


def test_each_trusted_file_is_listed_once_and_nothing_else_is(trusted):
    paths = [path for row in listed() for path in row]
    assert [each for each in trusted if sum(map(each.startswith, paths)) != 1] == []
    assert [path for path in paths if not any(each.startswith(path) for each in trusted)] == []


def test_the_lines_are_right_to_a_tenth(trusted):
    counts = {
        row: sum(n for path, n in trusted.items() if path.startswith(row)) for row in listed()
    }
    assert listed() == pytest.approx(counts, rel=0.1)


def test_only_the_kernel_writes_the_verdict_proved():
    """Elsewhere the word may be compared with a verdict, or stand for one in a type."""
    for path in ROOT.glob("properties/**/*.py"):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        tests = (each for each in ast.walk(tree) if isinstance(each, ast.Compare | ast.Subscript))
        read = {part for each in tests for part in ast.walk(each)}
        words = [e for e in ast.walk(tree) if getattr(e, "value", 0) == "proved" and e not in read]
        assert bool(words) == (name(path) == "properties/kernel/proofs.py"), path
