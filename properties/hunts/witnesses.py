"""Plays that the spec offers as witnesses. Each is replayed under the rules at hand."""

from pathlib import Path

from engines.play import replay_files, replays
from properties.hunts.breaches import report
from properties.inquiry import Inquiry
from rulespec import Configuration, InputError


def replay_witnesses(inquiry: Inquiry) -> None:
    game = inquiry.game
    is_base = game.configuration == Configuration(players=game.players)
    for offered in game.witnesses:
        saved = replay_files.read(Path(offered.path))
        ours = replays.record(inquiry.spec, game, ())
        plays = saved["plays"] if isinstance(saved["plays"], list) else []
        # Only the moves are taken, so that a file cannot choose its own rules or opening.
        moves = [
            {key: play.get(key) for key in ("steps", "loop")} if isinstance(play, dict) else play
            for play in plays
        ]
        try:
            replayed = replays.replay(
                ours | {"plays": moves}, origin=Path(offered.path).name, spec=inquiry.spec
            )
        except InputError as misfit:
            if is_base and saved.get("players") == game.players:
                first = misfit.diagnostics[0]
                why = f"{first.span}: {first.cause}"
                inquiry.misfits.append(f"The witness for `{offered.check}` no longer fits: {why}.")
            continue
        inquiry.saved_plays.append(replayed)
        for steps in replayed.plays:
            inquiry.observe(steps)
            report(inquiry, steps, "simulation", shrink=None)
