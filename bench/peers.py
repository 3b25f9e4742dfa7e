"""Random games a second, beside OpenSpiel's C++."""

from collections.abc import Iterator
from importlib.util import find_spec

import rulespec
from bench.measuring import ROOT, Play, Row, at_least, random_play, rates, rounded

_GAMES = (
    ("Connect Four", "connect_four", 10),
    ("Tic-tac-toe", "tic_tac_toe", 5),
    ("Leduc poker", "leduc_poker", 4),
    ("Liar's dice", "liars_dice", 4),
    ("Kuhn poker", "kuhn_poker", 2),
)


def peers() -> Iterator[Row]:
    if not find_spec("pyspiel"):
        yield Row("Beside OpenSpiel", "not measured: install `rulespec[openspiel]`")
        return
    for title, name, target in _GAMES:
        game = rulespec.load(ROOT / "examples" / f"{name}.rules").game()
        ours, theirs = rates(random_play(game), _rollouts(name))
        detail = f"{rounded(ours)} and {rounded(theirs)} games/s"
        yield at_least(f"{title}, over OpenSpiel", ours / theirs, target, detail)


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
