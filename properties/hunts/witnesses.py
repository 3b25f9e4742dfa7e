"""Plays that the spec offers as witnesses. Each is replayed under the rules at hand."""

from pathlib import Path

from engines.play import replay_files, replays
from engines.steps import Step
from properties.checker import Checker
from properties.hunts.breaches import report
from properties.verdicts import Fate
from rulespec import Configuration, InputError, ir


def replay_witnesses(checker: Checker) -> None:
    game = checker.game
    is_base = game.configuration == Configuration(players=game.players)
    for offered in game.witnesses:
        saved = replay_files.read(Path(offered.path))
        # A variant may have removed its check.
        status, file = checker.statuses.get(offered.check), Path(offered.path).name
        fates = status.fates if status else []
        ours = replays.record(checker.spec, game, ())
        plays = saved["plays"] if isinstance(saved["plays"], list) else []
        # Only the moves are taken, so that a file cannot choose its own rules or opening.
        moves = [
            {key: play.get(key) for key in ("steps", "loop")} if isinstance(play, dict) else play
            for play in plays
        ]
        try:
            replayed = replays.replay(ours | {"plays": moves}, origin=file, spec=checker.spec)
        except InputError as misfit:
            why = f"{misfit.diagnostics[0].span}: {misfit.diagnostics[0].cause}"
            is_outdated = is_base and saved.get("players") == game.players
            fates.append(Fate(file, "outdated" if is_outdated else "misfit", reason=why))
            if is_outdated:
                checker.misfits.append(f"The witness for `{offered.check}` no longer fits: {why}.")
            continue
        checker.saved_plays += replayed.plays
        if len(replayed.plays) == 2:
            checker.saved_twins.append(replayed.plays)
        checker.offered += ((offered.check, len(fates), play) for play in replayed.plays if status)
        fates.append(_fate(checker, offered.check, file, replayed.plays[0]))
        for steps in replayed.plays:
            checker.observe(steps)
            report(checker, steps, "simulation", shrink=None)


def _fate(checker: Checker, check: ir.Check, file: str, play: list[Step]) -> Fate:
    """What later work finds in the play, or beyond it, is added by `Checker.found`."""
    shows = dict.fromkeys(breach.check for step in play for breach in checker.breaches(step))
    claims = (e.claim for e in checker.game.strategies if ir.Check("strategy", e.name) == check)
    opens = any(checker.engine.holds(c.start, step.after) for c in claims if c for step in play)
    steps = sum(step.kind in ("move", "automatic") for step in play)
    return Fate(file, "replayed", steps, tuple(shows), opens)
