"""Every name, parameter and attribute of the release's docs/python.md."""

import inspect
import json
import pickle
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pyspiel

from engines import IllegalMove, Play
from engines.adapters import openspiel_game, pettingzoo_env
from properties import CheckReport, Exploration, Unexplorable, check, explore
from reports import as_html, as_json, as_text
from rulespec import Configuration, Game, InputError, Spec, load, loads
from variants import (
    Ambiguities,
    Comparison,
    Estimate,
    Faq,
    Interrupted,
    Simulation,
    Study,
    Sweep,
    ambiguities,
    compare,
    faq,
    simulate,
    study,
    sweep,
)

CALLS = {
    "rulespec": "load loads Configuration Spec.game Spec.player_counts",
    "engines": "Play Play.load Play.move Play.why_not Play.choose Play.view Play.log Play.copy "
    "Play.save",
    "engines.adapters": "pettingzoo_env openspiel_game",
    "properties": "check explore plays",
    "variants": "simulate compare sweep ambiguities faq study",
    "reports": "as_text as_json as_html as_tests",
}
ERRORS = (IllegalMove, InputError, Unexplorable)
UNDOCUMENTED = ("self", "prove", "render_mode")
TESTS = """
from hypothesis import given, settings

from properties import plays
from reports import as_tests
from rulespec import Configuration, load

test_rules = as_tests(load("flawed.rules"), Configuration(), allow_open=True, budget=3000, jobs=1)


@settings(max_examples=5, deadline=None)
@given(plays(load("duel.rules"), whole=True, max_moves=50))
def test_whole(play):
    assert play.is_over
"""


def show(*sources):
    """Each expression, with its value or the public error that it raises."""
    for source in sources:
        try:
            print(source, "->", repr(eval(source)))
        except ERRORS as problem:
            print(source, "raises", *(k.__name__ for k in ERRORS if isinstance(problem, k)))


def signatures():
    for package, names in CALLS.items():
        for name in names.split():
            function = import_module(package)
            for part in name.split("."):
                function = getattr(function, part)
            found = inspect.signature(function).parameters.values()
            found = [each for each in found if each.name not in UNDOCUMENTED]
            found = [e for e in found if e.kind not in (e.VAR_KEYWORD, e.VAR_POSITIONAL)]
            for place, each in enumerate(found):
                if each.default is not each.empty:
                    print(name, "can do without", each.name)
                if each.kind != each.KEYWORD_ONLY:
                    print(name, "takes", each.name, "in place", place)
                if each.kind != each.POSITIONAL_ONLY:
                    print(name, "takes", each.name, "by name")


def kinds(value, names):
    return {name: type(getattr(value, name)).__name__ for name in names.split()}


def is_estimate(value):
    return isinstance(value, Estimate) and value.low <= value.value <= value.high


def interrupt(done, total):
    if done:
        raise KeyboardInterrupt


signatures()
duel, flawed = load("duel.rules"), loads(Path("flawed.rules").read_text(), path="flawed.rules")
long = Configuration(players=2, variants=["long"], readings={"sword_hit": "single"})
game = duel.game(long)
show(
    "isinstance(duel, Spec), isinstance(game, Game), isinstance(load(Path('duel.rules')), Spec)",
    "[variant.name for variant in duel.variants], list(duel.player_counts())",
    "game.title, game.players, game.configuration == long",
    "duel.game(Configuration(options={'goal': 9}))",
    "loads('game')",
    "Play.load({'format': 1, 'game': 'duel.rules', 'players': 2, 'plays': []})",
)

play = Play(duel, Configuration(options={"goal": 3}), seed=0, manual_chance=True)
show(
    "play.seats, play.phase, play.actor, play.odds",
    "play.choose('axe')",
    "play.choose('dagger'), play.choose('sword'), play.odds, play.actor, play.legal_moves",
    "[(move.action, dict(move.arguments), isinstance(move, str)) for move in play.legal_moves]",
    "play.view('p1'), play.view()",
    "play.why_not('concede'), play.why_not('strike', card='sword')",
    "play.move('strike(sword)')",
    "play.is_over, play.winners, play.scores, play.violations",
    "(twin := play.copy()).move('concede'), twin.is_over, play.is_over",
    "play.move('strike', card='dagger'), play.choose('dagger'), play.move('strike(sword)')",
    "play.is_over, play.actor, play.winners, play.scores, play.legal_moves",
    "'p2 strikes with sword.' in play.log('p1'), {type(line).__name__ for line in play.log()}",
    "play.save('saved.json'), Play.load('saved.json', spec=duel, seed=1).scores",
    "Play.load(json.loads(json.dumps(play.replay)), manual_chance=True).winners",
    "[Play(duel, seed=seed).view()['hand'] for seed in range(6)]",
    "[(v.check, Path(v.place).name) for v in Play.load('replays/fault.json').violations]",
    "kinds(Play.load('replays/stuck.json').violations[0], 'check place message')",
)

told = []
report = check(flawed, only=["conserve", "invariant", "terminates"], seed=1, jobs=1)
exact = explore(duel, max_states=1000, progress=lambda done, total: None)
few = {"games": 30, "agents": "random", "seed": 1, "max_moves": 50, "engine": "reference"}
few |= {"jobs": 1, "scheduler": None, "progress": lambda done, total: told.append((done, total))}
played = simulate(duel, long, start="armed", precision=None, coverage=True, **few)
changed = compare(duel, long, against=Configuration(), skill_games=0, budget=0, **few)
results = {
    CheckReport: report,
    Exploration: exact,
    Simulation: played,
    Comparison: changed,
    Sweep: sweep(duel, option="goal", values=[1, 2], aim="moves=2", **few),
    Ambiguities: ambiguities(duel, only=["sword_hit"], budget=0, **few),
    Faq: faq(duel, **few),
    Study: study("study.toml", only=["plain"], games=10, jobs=1),
}
try:
    simulate(duel, **few | {"games": 100_000, "progress": interrupt})
except Interrupted as stop:
    stopped = stop
show(
    "[(r.name, r.verdict, r.known, bool(r.changed), bool(r.vacuous)) for r in report.results]",
    "[(r.game.title, isinstance(r.method, str), isinstance(r.detail, str)) for r in report.results]",
    "[r.replay and Play.load(r.replay).phase for r in report.results]",
    "exact.plays, exact.expected_score, exact.information_sets",
    "explore(flawed)",
    "played.games, played.unfinished, sorted(played.metrics), bool(told)",
    "kinds(played, 'win_rate mean_score'), [round(each.value, 6) for each in played.mean_score]",
    "[is_estimate(e) for e in (*played.win_rate, played.moves, played.metrics['strikes'])]",
    "changed.base.games, changed.variant.games, is_estimate(changed.difference.mean_score[0])",
    "[kind.__name__ for kind, result in results.items() if isinstance(result, kind)]",
    "[(as_json(result)['format'], type(as_text(result)).__name__) for result in results.values()]",
    "'Kann ein einziger Schlag gewinnen?' in as_html(results[Faq], lang='de')",
    "'Wer mischt?' in as_text(results[Faq], lang='de'), as_json(results[Faq], lang='de')['lang']",
    "isinstance(stopped, KeyboardInterrupt), 0 < stopped.result.games < 100_000",
)

env = pettingzoo_env(duel, long, reward="score", max_moves=50)
env.reset(seed=1)
spiel = openspiel_game(duel, long, reward="margin", max_moves=50)
state = spiel.new_initial_state()
while state.is_chance_node():
    state.apply_action(state.legal_actions()[0])
show(
    "env.agents, list(env.feature_names), env.last()[0]['observation'].tolist()",
    "[(n, env.action_text(n)) for n in env.last()[0]['action_mask'].nonzero()[0].tolist()]",
    "type(env.information_state('player_0')).__name__, env.as_play().actor",
    "[(n, state.action_to_string(n)) for n in state.legal_actions()]",
    "type(state.information_state_string(0)).__name__, state.as_play().view()['hand']",
    "import_module('engines.adapters.spiel') and pyspiel.load_game(str(spiel)).num_players()",
    "pickle.loads(pickle.dumps(spiel)).num_distinct_actions()",
)

Path("test_game.py").write_text(TESTS)
command = [sys.executable, "-m", "pytest", "-v", "-p", "no:cacheprovider", "test_game.py"]
for line in subprocess.run(command, capture_output=True, text=True).stdout.splitlines():
    if line.startswith("test_game.py::"):
        print(*line.split()[:2])
