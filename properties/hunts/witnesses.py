"""Plays that the spec offers as witnesses. Each is replayed under the rules at hand."""

from pathlib import Path

from engines.play import replay_files, replays
from properties.checker import Checker
from properties.hunts.breaches import report
from rulespec import Configuration, InputError


def replay_witnesses(checker: Checker) -> None:
    game = checker.game
    is_base = game.configuration == Configuration(players=game.players)
    for offered in game.witnesses:
        saved = replay_files.read(Path(offered.path))
        ours = replays.record(checker.spec, game, ())
        plays = saved["plays"] if isinstance(saved["plays"], list) else []
        # Only the moves are taken, so that a file cannot choose its own rules or opening.
        moves = [
            {key: play.get(key) for key in ("steps", "loop")} if isinstance(play, dict) else play
            for play in plays
        ]
        try:
            replayed = replays.replay(
                ours | {"plays": moves}, origin=Path(offered.path).name, spec=checker.spec
            )
        except InputError as misfit:
            if is_base and saved.get("players") == game.players:
                first = misfit.diagnostics[0]
                why = f"{first.span}: {first.cause}"
                checker.misfits.append(f"The witness for `{offered.check}` no longer fits: {why}.")
            continue
        checker.saved_plays += replayed.plays
        if len(replayed.plays) == 2:
            checker.saved_twins.append(replayed.plays)
        for steps in replayed.plays:
            checker.observe(steps)
            report(checker, steps, "simulation", shrink=None)
