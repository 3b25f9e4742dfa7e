"""The unions of nodes are closed, their traits are true, and mypy finds each match on them."""

import random
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from engines.reference.statements import Statements
from engines.steps import Fault, Told
from rulespec import ir
from rulespec.ir.analysis import may_fault, may_leave, play_code, traits, walk
from tests.support.generated_specs import generated_spec
from tests.support.seeds import SEED, seed_for
from tests.support.snippets import play_at_random

ROOT = Path(__file__).parents[3]
ANALYSES = {"rulespec/ir/analysis.py", "rulespec/ir/cost.py", "rulespec/ir/printer.py"}
ENGINES = ("engines/reference", "engines/symbolic", "engines/native/codegen")


def games():
    return (generated_spec(random.Random(seed_for(n)), small=True).game() for n in range(60))


def test_every_node_is_in_a_union():
    bases = ir.Node, ir.Bounded, ir.Located
    nodes = {each for base in bases for each in base.__subclasses__()} - {*bases}
    assert nodes == {*get_args(ir.AnyNode)}


def test_the_changes_are_the_statements_that_write_more_than_marks():
    for part in (part for game in games() for part in walk(play_code(game))):
        assert isinstance(part, ir.Change | ir.Show) == bool(traits(part).writes), part


def test_a_statement_does_only_what_its_traits_allow(monkeypatch):
    plain, met = Statements._statement, set()

    def watched(self, node):
        execute, inside = plain(self, node), [*map(traits, walk([node]))]
        written = {
            cell
            for storage in (storage for each in inside for storage in each.writes)
            for cell in range(storage.base, storage.base + storage.length * storage.width)
        }

        def run(table, frame):
            step, before = table.step, [*table.cells]
            outcomes, events = len(step.outcomes), len(step.events)
            try:
                has_left = execute(table, frame)
            except Fault:
                assert may_fault(node), node
                raise
            changed = {cell for cell, was in enumerate(before) if table.cells[cell] != was}
            is_told = any(isinstance(each, Told) for each in step.events[events:])
            assert changed <= written | ({ir.PHASE_CELL} if has_left else set()), node
            assert not has_left or may_leave([node]), node
            assert not step.outcomes[outcomes:] or any(each.chance for each in inside), node
            assert not is_told or any(each.tells for each in inside), node
            met.add(type(node))
            return has_left

        return run

    monkeypatch.setattr(Statements, "_statement", watched)
    for seed, game in enumerate(games()):
        play_at_random(game, random.Random(seed), 30)
    assert SEED or met == {*get_args(ir.Statement)}


@pytest.mark.slow
def test_mypy_names_each_place_that_a_new_primitive_must_touch(tmp_path):
    for package in ("rulespec", "engines", "properties", "variants", "reports"):
        shutil.copytree(ROOT / package, tmp_path / package)
    for name in ("cli.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    for module, union, name, base in (
        ("expressions", "Expr", "NewExpression", "Bounded"),
        ("statements", "Change", "NewStatement", "Located"),
    ):
        path = tmp_path / f"rulespec/ir/{module}.py"
        added = f"\nclass {name}({base}): ...\n{union} = {name} | "
        path.write_text(path.read_text("utf-8").replace(f"\n{union} = ", added), "utf-8")
    run = subprocess.run(
        [sys.executable, "-m", "mypy"], cwd=tmp_path, capture_output=True, text=True, check=False
    )

    def places(name):
        return {*re.findall(rf'(?m)^(\S+):\d+: .*"assert_never".*{name}', run.stdout)}

    assert places("NewExpression") == {
        *ANALYSES,
        "engines/expressions.py",
        *(f"{engine}/expressions.py" for engine in ENGINES if engine != "engines/reference"),
        "engines/native/codegen/scans/lanes.py",
        "properties/kernel/leaks/origins.py",
        "rulespec/lowering/core/constants.py",
        "rulespec/lowering/statements/snapshots.py",
    }
    assert places("NewStatement") >= {
        *ANALYSES,
        *(f"{engine}/statements.py" for engine in ENGINES),
        "engines/reference/altered.py",
        "engines/symbolic/altered.py",
        "properties/kernel/leaks/secrets/flows.py",
    }
