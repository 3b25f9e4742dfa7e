"""All about an agent follows from its module: its name, its help, and where it can play."""

import importlib
import json
import shlex
from dataclasses import dataclass

import pytest
from click.testing import CliRunner

import cli
from engines.agents import registry
from engines.agents.base import Agent
from engines.native import compilers
from reports.commands.completion import candidates
from tests.support.conformance import EXAMPLES

NOUGHTS = shlex.quote(str(EXAMPLES / "tic_tac_toe.rules"))
CROW_TOSS = shlex.quote(str(EXAMPLES / "crow_toss.rules"))
COMPARE = f"compare {CROW_TOSS} --read uneven_split=all_discarded --games 10 --budget 0"
STUDY = """
format = 1
game = {game}
title = "Skill"
[choices.who]
Random = {{ games = 1_000_000_000 }}
Search = {{ agents = "search" }}
[[tables]]
name = "agents"
title = "Agents"
vary = "who"
"""
LAST_PY = """
from engines.agents.base import Agent

class Last(Agent):
    name = "last"
    headers = ("last.h",)

    def policy(self, seat):
        return lambda state, moves: moves[-1]
"""
LAST_H = """
APART num pick_last(void *self UNUSED, Run *run UNUSED, num seat UNUSED, const Move *moves UNUSED,
                    num count) {
    return count - 1;
}

static const Agent last_agent = {.choose = pick_last};
"""


@dataclass(frozen=True)
class Nth(Agent):
    name = "nth"
    argument = "PLACE"

    place: int = 0

    @classmethod
    def parse(cls, argument, span):
        return cls(place=int(argument))

    @property
    def label(self):
        return f"nth:{self.place}"

    def policy(self, seat):
        def choose(state, moves):
            assert seat.steps[-1].after == state
            return moves[min(self.place, len(moves) - 1)]

        return choose


@pytest.fixture(autouse=True)
def with_nth(monkeypatch, tmp_path):
    monkeypatch.setitem(registry.AGENTS, "nth", Nth)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_compiler(monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    monkeypatch.setattr(compilers, "find_spec", lambda name: None)


def run(line, code=0, **options):
    result = CliRunner().invoke(cli.main, shlex.split(line), **options)
    assert result.exit_code == code, result.output
    return result


def test_an_agent_in_python_alone_is_simulated():
    result = run(f"simulate {NOUGHTS} --agents nth,nth:0 --games 3 --json")
    found = json.loads(result.stdout)
    assert (found["agents"], found["engine"]) == (["nth:0", "nth:0"], "reference")
    # Filling the squares in order gives the first player a diagonal on the seventh move.
    assert (found["moves"]["value"], found["win_rate"][0]["value"]) == (7, 1)
    assert "`nth` is written in Python alone" in result.stderr


@pytest.mark.parametrize("engine", ["native", "reference"])
def test_an_agent_takes_a_module_a_header_and_an_entry(monkeypatch, tmp_path, engine):
    (tmp_path / f"last_{engine}.py").write_text(LAST_PY, encoding="utf-8")
    (tmp_path / "last.h").write_text(LAST_H, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(registry.AGENTS, "last", importlib.import_module(f"last_{engine}").Last)
    line = f"simulate {NOUGHTS} --agents last --engine {engine} --games 3 --json"
    found = json.loads(run(line).stdout)
    assert (found["agents"], found["engine"]) == (["last", "last"], engine)
    # Filling the squares backwards also gives the first player a diagonal on the seventh move.
    assert (found["moves"]["value"], found["win_rate"][0]["value"]) == (7, 1)


def test_it_plays_at_the_terminal():
    assert "Player 2:" in run(f"play {NOUGHTS} --agents nth:2", input="1\nquit\n").stdout


def test_help_completion_and_hints_name_it():
    shown = " ".join(run("simulate --help").stdout.split())
    assert "random, search[:ITERATIONS], trained[:EFFORT], " in shown
    assert " or nth[:PLACE], with +STRATEGY" in shown
    assert "nth" in candidates("--agents", str(EXAMPLES / "tic_tac_toe.rules"))
    assert "did you mean `nth`?" in run(f"simulate {NOUGHTS} --agents nht", 2).stderr


def test_it_cannot_meet_an_agent_in_c_alone():
    complaint = run(f"simulate {NOUGHTS} --agents nth,search", 2).stderr
    assert "`search` runs only as compiled C, but the agent `nth` is written in Python" in complaint
    assert "zig" not in complaint


@pytest.mark.parametrize(
    "line",
    [
        f"simulate {CROW_TOSS} --agents search",
        f"simulate {CROW_TOSS} --agents random,search:5 --engine reference",
        f"{COMPARE} --agents search",
        f"sweep {CROW_TOSS} --vary crow.copies=1,2 --agents search",
        f"ambiguities {CROW_TOSS} --agents search",
        f"faq {CROW_TOSS} --agents search",
        f"play {CROW_TOSS} --agents search",
        "study study.toml",
    ],
    ids=lambda line: line.split()[0],
)
def test_search_is_refused_at_once_with_no_compiler(no_compiler, tmp_path, line):
    game = json.dumps(str(EXAMPLES / "crow_toss.rules"))
    (tmp_path / "study.toml").write_text(STUDY.format(game=game), encoding="utf-8")
    result = run(line, 2)
    assert "`search` runs only as compiled C" in result.stderr and "rulespec[zig]" in result.stderr
    assert not result.stdout


def test_skill_games_are_left_out_with_no_compiler(no_compiler):
    result = run(f"{COMPARE} --skill-games 4 --json")
    assert json.loads(result.stdout)["skill"] is None
    assert "--skill-games is not used, since `search` runs only as compiled C" in result.stderr
