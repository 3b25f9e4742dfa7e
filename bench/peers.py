"""Random games a second, beside OpenSpiel's C++.

The specs in `specs/` were written by a language model from the manual alone, each game in two
phrasings. They stand for what an author writes, so they are never edited for speed.
"""

from collections.abc import Iterator
from importlib.util import find_spec

import rulespec
import variants
from bench.measuring import ROOT, Play, Row, at_least, random_play, rates, rounded

_GAMES = (
    ("Connect Four", "connect_four", 15),
    ("Tic-tac-toe", "tic_tac_toe", 8),
    ("Leduc poker", "leduc_poker", 8),
    ("Liar's dice", "liars_dice", 8),
    ("Kuhn poker", "kuhn_poker", 4),
)
_PHRASINGS = "ab"
_WIDEST_GAP = 1.5


def peers() -> Iterator[Row]:
    if not find_spec("pyspiel"):
        yield Row("Beside OpenSpiel", "not measured: install `rulespec[openspiel]`")
        return
    for title, name, target in _GAMES:
        specs = [rulespec.load(ROOT / "bench" / "specs" / f"{name}_{p}.rules") for p in _PHRASINGS]
        plays = [*(random_play(spec.game()) for spec in specs), *map(_simulation, specs)]
        theirs, *found = rates(_rollouts(name), *plays, each=1, rounds=3)
        alone, whole = found[: len(specs)], found[len(specs) :]
        for phrasing, ours, summed in zip(_PHRASINGS, alone, whole, strict=True):
            detail = (
                f"{rounded(ours)} and {rounded(theirs)} games/s;"
                f" {summed / theirs:.1f} times with the statistics of `simulate`"
            )
            yield at_least(f"{title} {phrasing}, over OpenSpiel", ours / theirs, target, detail)
        gap, measure = max(alone) / min(alone), f"{title}, one phrasing over the other"
        yield Row(measure, f"{gap:.2f} times", f"within {_WIDEST_GAP}", gap <= _WIDEST_GAP)


def _simulation(spec: rulespec.Spec) -> Play:
    return lambda games: variants.simulate(spec, games=games, jobs=1)


def _rollouts(name: str) -> Play:
    """A search of one simulation is all rollouts, in C++. It starts after the deal."""
    import pyspiel

    game = pyspiel.load_game(name)
    dealt = game.new_initial_state()
    while dealt.is_chance_node():
        dealt.apply_action(dealt.legal_actions()[0])

    def play(games: int) -> None:
        evaluator = pyspiel.RandomRolloutEvaluator(games, 0)
        pyspiel.MCTSBot(game, evaluator, 2.0, 1, 1000, False, 0, False).mcts_search(dealt)

    return play
