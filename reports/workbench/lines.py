"""A line of play, and carrying one over to other rules."""

from dataclasses import dataclass, replace

from engines.chance import Stream
from engines.play import replays
from engines.play.migration import migrated
from engines.play.replay_files import Replay
from engines.reference import Reference
from engines.steps import Step
from reports.output.documents import rules_json
from rulespec import Configuration, InputError, Spec, ir
from rulespec.diagnostics import Span, error

Opening = ir.Case | ir.Position | None


@dataclass(frozen=True, eq=False)
class Line:
    """It begins at the set-up or an `opening`, and was taken up after so many `inherited` steps.

    Its `spec` may have a `slip` or an amendment, which a replay brought.
    """

    spec: Spec
    game: ir.Game
    steps: tuple[Step, ...]
    opening: Opening = None
    slip: str | None = None
    inherited: int = 1

    def saved(self) -> Replay:
        name = self.opening.name if self.opening else None
        case, position = (name, None) if isinstance(self.opening, ir.Case) else (None, name)
        saved = replays.record(self.spec, self.game, self.steps, case=case, position=position)
        return saved | ({"slip": self.slip} if self.slip else {})

    def with_steps(self, steps: tuple[Step, ...]) -> "Line":
        return replace(self, steps=steps, inherited=min(self.inherited, len(steps)))


@dataclass(frozen=True)
class Fit:
    """As much of a saved play as the rules allow, and why the next step does not fit."""

    line: Line
    misfit: InputError | None = None


def begun(spec: Spec, game: ir.Game, seed: int, opening: Opening = None) -> Line:
    engine = Reference(game)
    first = engine.given(opening, Stream(seed).chance) if opening else engine.start()
    return Line(spec, game, (first,), opening)


def fitted(spec: Spec, saved: Replay, origin: str) -> Fit:
    """`saved` holds one play."""
    misfits: list[InputError] = []
    found = replays.replay(saved, origin=origin, spec=spec, misfits=misfits)
    steps, opening = tuple(found.plays[0]), found.case or found.position
    line = Line(found.spec, found.engine.game, steps, opening, found.slip, len(steps))
    return Fit(line, next(iter(misfits), None))


def carried(line: Line, spec: Spec, configuration: Configuration, seed: int) -> Fit:
    """Played again under these rules. It begins anew if not even its opening fits them."""
    game = spec.game(configuration)
    saved = line.saved() | rules_json(game.configuration) | {"players": game.players}
    try:
        fit = fitted(spec, saved, spec.path.name)
    except InputError as misfit:
        return Fit(begun(spec, game, seed), misfit)
    return Fit(replace(fit.line, inherited=min(line.inherited, fit.line.inherited)), fit.misfit)


def plays_of(spec: Spec, saved: Replay, origin: str, asked: Configuration) -> list[Fit]:
    """A leak or a fork has two. A loop is played once round. What was `asked` for goes on top."""
    saved, found = migrated(saved, spec), []
    plays = saved["plays"]
    if not (isinstance(plays, list) and len(plays) in (1, 2) and all(map(_is_play, plays))):
        cause = "a replay holds one play or two, each with a list of `steps`"
        raise error("replay", Span(origin), cause, "the replay is damaged")
    for play in plays:
        own = saved | {key: play[key] for key in ("read", "slip") if key in play}
        own |= {"fork": None, "plays": [{"steps": play["steps"] + (play.get("loop") or [])}]}
        rules = replays.configuration_of(own, Span(origin)).overlaid(asked)
        found.append(fitted(spec, own | rules_json(rules) | {"players": rules.players}, origin))
    return found


def _is_play(play: object) -> bool:
    parts = (play.get("steps"), play.get("loop") or []) if isinstance(play, dict) else (None,)
    return all(isinstance(each, list) for each in parts)
