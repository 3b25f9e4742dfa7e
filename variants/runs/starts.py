"""Where the games of a study begin: at the set-up, a named position, or the end of a replay."""

from dataclasses import dataclass
from pathlib import Path

from engines.play import loop, replay_files, replays
from engines.play.loop import has_ended
from engines.play.migration import migrated
from engines.steps import Step
from rulespec import Configuration, Spec, ir
from rulespec.diagnostics import Span, error, find
from variants.runs.plans import Origin

_CONFIGURATION_KEYS = ("players", "with", "read", "set")


@dataclass(frozen=True)
class Start:
    """`steps` lead up to it from the set-up, or from the `case` or `position` that is named."""

    name: str | None = None
    point: loop.Start = None
    steps: tuple[Step, ...] = ()
    case: str | None = None
    position: str | None = None


def _saved(spec: Spec, configuration: Configuration, origin: Origin) -> replays.Replay | None:
    """None for the name of a position."""
    if isinstance(origin, dict):
        return origin
    if isinstance(origin, str) and origin.isidentifier():
        positions = [each.name for each in spec.game(configuration).positions]
        if origin in positions or not Path(origin).is_file():
            return None
    return replay_files.read(Path(origin))


def _name(origin: Origin) -> str:
    return "a replay" if isinstance(origin, dict) else str(origin)


def configured(spec: Spec, configuration: Configuration, origin: Origin | None) -> Configuration:
    """A replay brings its own configuration, and what was asked for goes on top of it."""
    if origin is None or (saved := _saved(spec, configuration, origin)) is None:
        return configuration
    own = replays.configuration_of(migrated(saved, spec), Span(_name(origin)))
    return own.overlaid(configuration)


def start_of(spec: Spec, game: ir.Game, origin: Origin | None) -> Start:
    """A replay is played again under this game's rules, since its states may not carry over."""
    if origin is None:
        return Start()
    name = _name(origin)
    span = Span(f"--from {name}")
    if (saved := _saved(spec, game.configuration, origin)) is None:
        positions = {each.name: each for each in game.positions}
        return Start(name, find("position or replay", name, span, positions), position=name)
    ours = replays.record(spec, game, [])
    # A loop ends where it began, and a second play only shows what else might have happened.
    first = saved["plays"][:1] if isinstance(saved.get("plays"), list) else None
    if first and isinstance(first[0], dict):
        first = [first[0] | {"loop": None}]
    saved = {key: value for key, value in saved.items() if key != "fork"} | {"plays": first}
    saved |= {key: ours[key] for key in _CONFIGURATION_KEYS}
    under = f"{name} (under {' '.join(game.configuration.flags)})"
    replayed = replays.replay(saved, origin=under, spec=spec)
    (steps,) = replayed.plays
    if replayed.engine.game is not game:
        cause = "the replay's case is for another configuration"
        raise error("replay", span, cause, "declare a `position`, and start from that")
    if has_ended(replayed.engine, steps[-1]):
        hint = "delete the steps after the point to start from"
        raise error("replay", span, "this play has already ended", hint)
    case, position = saved.get("case"), saved.get("position")
    return Start(name, loop.Opening.of(game, steps), tuple(steps), case, position)
