"""Saved plays: the configuration, then each move and chance outcome by name."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from os.path import relpath
from pathlib import Path
from typing import Any, TypeVar

from engines.chance import CannotComeUp, Undecided, if_possible, insisting
from engines.play import names
from engines.play.loop import has_ended, play_on
from engines.play.replay_files import Replay as Replay
from engines.reference import Reference
from engines.steps import Fault, Move, Odds, State, Step, action_of, argument_values
from rulespec import Configuration, InputError, Spec, catalogue, ir, load
from rulespec.amendments import Amendment, Rewrite
from rulespec.configuration import Choice
from rulespec.diagnostics import Span, error, unknown

FORMAT = 1
T = TypeVar("T")
_Opening = ir.Case | ir.Position | None


@dataclass(frozen=True)
class Replayed:
    """A leak has two plays. In endless play, the last `loop` steps end where they begin.

    Two readings have a play each, on `engines` of their own, and agree for `fork` steps.
    """

    spec: Spec
    engine: Reference
    check: str | None
    case: ir.Case | None
    plays: list[list[Step]]
    loop: int = 0
    engines: tuple[Reference, ...] = ()
    fork: int | None = None
    position: ir.Position | None = None
    slip: str | None = None


def record(
    spec: Spec,
    game: ir.Game,
    steps: Sequence[Step],
    *,
    check: ir.Check | None = None,
    case: str | None = None,
    position: str | None = None,
    twin: Sequence[Step] = (),
    loop: int = 0,
) -> Replay:
    """`twin` is a leak's second play, and the last `loop` of the `steps` can repeat for ever.

    Paths are made absolute, so that the replay opens from any folder.
    """
    configuration = game.configuration
    declared = {variant.name for variant in spec.variants}
    variants = [v if v in declared else _absolute(v) for v in configuration.variants]
    return {
        "format": FORMAT,
        "game": spec.name if spec.name in catalogue.shipped() else _absolute(spec.name),
        "players": game.players,
        "with": variants,
        "read": {choice.name: choice.value for choice in configuration.readings},
        "set": {choice.name: choice.value for choice in configuration.options},
        "check": str(check) if check else None,
        "case": case,
        **({"position": position} if position else {}),
        **({"amendment": _amendment_json(spec, spec.amendment)} if spec.amendment else {}),
        "plays": [_play(game, steps, loop), *([_play(game, twin, 0)] if twin else [])],
    }


def _amendment_json(spec: Spec, amendment: Amendment) -> dict[str, Any]:
    """A file is named from the spec's own folder."""
    rewrites = [
        {
            "file": relpath(n.file, spec.path.parent),
            "line": n.line,
            "old": [*n.old],
            "new": [*n.new],
        }
        for n in amendment.rewrites
    ]
    return {"name": amendment.name, "declaration": amendment.declaration, "rewrites": rewrites}


def record_fork(
    spec: Spec, games: tuple[ir.Game, ir.Game], plays: Sequence[Sequence[Step]], fork: int
) -> Replay:
    """A play under each of two readings, which agree for `fork` steps, the start included."""
    saved, other = (record(spec, *each) for each in zip(games, plays, strict=True))
    second = {"read": other["read"], **other["plays"][0]}
    return saved | {"fork": fork, "plays": [*saved["plays"], second]}


def _play(game: ir.Game, steps: Sequence[Step], loop: int) -> dict[str, Any]:
    entries = [_entry(game, step) for step in steps if step.kind not in ("start", "halt")]
    return {"steps": entries[:-loop], "loop": entries[-loop:]} if loop else {"steps": entries}


class _Absolute(str):
    """A path that remembers how it was `written`, since the places in a game are spelt that way."""

    written: str


def _absolute(name: str) -> str:
    if not Path(name).is_file():
        return name
    path = _Absolute(Path(name).resolve())
    path.written = name
    return path


def _as_written(name: object) -> str:
    """So that a replay that has not left this process is played in the very game that made it."""
    if isinstance(name, _Absolute) and _absolute(name.written) == name:
        return name.written
    return str(name)


def _entry(game: ir.Game, step: Step) -> dict[str, Any]:
    entry: dict[str, Any] = {"phase": game.phase_names.label(step.before[ir.PHASE_CELL])}
    if step.kind == "given":
        entry = {"given": True}
    if step.move and step.actor is not None:
        action = action_of(game, step.before, step.move)
        arguments = {
            each.name: names.pieces_named(each.type.family, values)
            if each.handful
            else _name(each.type.family, values[0])
            for each, values in argument_values(action, step.move)
        }
        entry |= {"player": game.seats.label(step.actor), "move": action.name}
        entry |= {"arguments": arguments} if arguments else {}
    if step.outcomes:
        entry["chance"] = [_name(odds.family, value) for odds, value in step.outcomes]
    return entry


def _name(family: ir.Family, value: int) -> str | int:
    return family.label(value) if family.labels else value


def outcome_named(odds: Odds, name: object) -> int | None:
    """None if no such outcome can come up."""
    return if_possible(odds, names.value_named(odds.family, name))


def replay(
    saved: Replay,
    *,
    origin: str = "replay",
    spec: Spec | None = None,
    misfits: list[InputError] | None = None,
) -> Replayed:
    """Plays it on the reference engine, or refuses it at the first step that does not fit.

    Given a list for `misfits`, it stops before that step instead, and puts the refusal there.
    """
    span = Span(origin)
    if (version := saved.get("format")) != FORMAT:
        cause = f"the replay has format {version}, and this rulespec reads format {FORMAT}"
        raise error(
            "replay", span, cause, "open it with the rulespec that saved it, or a later one"
        )
    spec = spec or load(_field(saved, "game", str, span))
    configuration = configuration_of(saved, span)
    spec = _slipped(saved, _amended(saved, spec, span), configuration, span)
    game, opening = _opening(saved, spec, configuration, span)
    engine = Reference(game)
    engines, plays, loop = [], [], 0
    for play in _field(saved, "plays", list, span):
        stem, cycle = _field(play, "steps", list, span), _field(play, "loop", list, span, [])
        own, own_opening = engine, opening
        if "read" in play:
            read_so = replace(configuration, readings=_choices(play, "read", span))
            other, own_opening = _opening(saved, _slipped(play, spec, read_so, span), read_so, span)
            own = Reference(other)
        engines.append(own)
        plays.append(steps := list(_steps(own, own_opening, stem + cycle, origin, misfits)))
        if not steps:
            raise _mismatch(span, "the play has no opening step", "the replay is damaged")
        if cycle:
            loop = len(cycle)
            if steps[-1].ends_play or steps[-1].after != steps[-loop].before:
                raise _mismatch(span, "the loop does not come back to where it began")
    if len(plays) not in (1, 2):
        raise _mismatch(span, "a replay holds one play or two", "the replay is damaged")
    fork = _field(saved, "fork", int, span) if saved.get("fork") is not None else None
    if fork is not None and (len(plays) == 1 or not 0 <= fork <= min(map(len, plays))):
        raise _mismatch(span, "`fork` must be a step of two plays", "the replay is damaged")
    return Replayed(
        spec,
        engines[0],
        _field(saved, "check", str, span, "") or None,
        opening if isinstance(opening, ir.Case) else None,
        plays,
        loop,
        tuple(engines),
        fork,
        opening if isinstance(opening, ir.Position) else None,
        saved.get("slip") or saved["plays"][-1].get("slip"),
    )


def _amended(saved: Replay, spec: Spec, span: Span) -> Spec:
    """A reading that was only discovered is declared again, unless the spec has it by now."""
    if not (held := _field(saved, "amendment", dict, span, {})):
        return spec
    name = _field(held, "name", str, span)
    if any((each.keyword, each.name) == ("ambiguity", name) for each in spec.declarations):
        return spec
    files = {relpath(n.span.file, spec.path.parent): n.span.file for n in spec.declarations}
    rewrites = []
    for each in _field(held, "rewrites", list, span) or [None]:
        file, line = files.get(_field(each, "file", str, span)), _field(each, "line", int, span)
        old, new = (tuple(map(str, _field(each, key, list, span))) for key in ("old", "new"))
        if not (file and old and line > 0):
            raise _mismatch(span, "the spec has no such line to rewrite")
        rewrites.append(Rewrite(file, line, old, new))
    return spec.amended(Amendment(name, _field(held, "declaration", str, span), tuple(rewrites)))


def _slipped(holder: object, spec: Spec, configuration: Configuration, span: Span) -> Spec:
    """What `audit` saves names a slip, for the whole replay or for its second play."""
    if not (name := _field(holder, "slip", str, span, "")):
        return spec
    from rulespec.slips.generator import slip_named

    return slip_named(spec, configuration, name, span).made_in(spec)


def configuration_of(saved: Replay, span: Span) -> Configuration:
    return Configuration(
        players=_field(saved, "players", int, span),
        variants=tuple(map(_as_written, _field(saved, "with", list, span, []))),
        readings=_choices(saved, "read", span),
        options=_choices(saved, "set", span),
    )


def _choices(holder: object, key: str, span: Span) -> tuple[Choice, ...]:
    chosen = _field(holder, key, dict, span, {})
    return tuple(Choice(name, names.name_text(value)) for name, value in chosen.items())


def _opening(
    saved: Replay, spec: Spec, configuration: Configuration, span: Span
) -> tuple[ir.Game, _Opening]:
    if name := _field(saved, "case", str, span, ""):
        headings = {heading.name: heading for heading in spec.cases(configuration)}
        if name not in headings:
            raise unknown("case", name, span, headings)
        return spec.case(headings[name], configuration)
    game = spec.game(configuration)
    positions = {each.name: each for each in game.positions}
    if (name := _field(saved, "position", str, span, "")) and name not in positions:
        raise unknown("position", name, span, positions)
    return game, positions.get(name)


def _field(holder: object, key: str, kind: type[T], span: Span, default: T | None = None) -> T:
    value = holder.get(key) if isinstance(holder, dict) else None
    if value is None and default is not None and isinstance(holder, dict):
        return default
    if not isinstance(value, kind):
        wanted = {dict: "an object", list: "a list", str: "a text", int: "a number"}.get(kind)
        raise error("replay", span, f"`{key}` must be {wanted}", "the replay is damaged")
    return value


def _mismatch(span: Span, cause: str, hint: str = "") -> InputError:
    return error("replay", span, cause, hint or "the spec may have changed since this was saved")


def _steps(
    engine: Reference,
    opening: _Opening,
    entries: list[object],
    origin: str,
    misfits: list[InputError] | None,
) -> Iterator[Step]:
    step = None if opening else engine.start()
    yield from filter(None, [step])
    for number, entry in enumerate(entries, start=1):
        span = Span(f"{origin}, step {number}")
        try:
            if step and has_ended(engine, step):
                raise _mismatch(span, "the play has already ended")
            step = _step(engine, opening, step, entry, span)
        except InputError as misfit:
            if misfits is None or step is None:
                raise
            misfits.append(misfit)
            break
        yield step
    if step:
        # Only a halt can follow with nothing saved.
        yield from play_on(engine, [step], lambda turn: None)


def _step(
    engine: Reference, opening: _Opening, last: Step | None, entry: object, span: Span
) -> Step:
    left = iter(_field(entry, "chance", list, span, []))
    chance = insisting(left, read=outcome_named)
    try:
        if last is None:
            assert opening
            step = engine.given(opening, chance)
        else:
            step = engine.step(last.after, _move(engine, last.after, entry, span), chance)
    except Undecided:
        raise _mismatch(span, "the step needs more chance outcomes than were saved") from None
    except CannotComeUp as outcome:
        raise _mismatch(span, f"`{outcome.item}` cannot come up here") from None
    if list(left):
        raise _mismatch(span, "more chance outcomes were saved than the step needs")
    return step


def _move(engine: Reference, state: State, entry: object, span: Span) -> Move | None:
    phase, name = engine.phase(state), _field(entry, "move", str, span, "")
    if (saved := _field(entry, "phase", str, span, phase.name)) != phase.name:
        raise _mismatch(span, f"the step is saved in `{saved}`, but play is in `{phase.name}`")
    if not name and not phase.actor:
        return None
    given = _field(entry, "arguments", dict, span, {})

    def read(parameter: ir.Parameter, value: object) -> Counter[int] | int:
        if not parameter.handful:
            return names.argument_named(parameter, value)
        pieces = _field(given, parameter.name, list, span)
        return Counter(names.argument_named(parameter, piece) for piece in pieces)

    try:
        move = names.move_named(phase, name, (), given, read)
        actor, refusal = engine.actor(state), engine.refusal(state, move)
    except names.IllegalMove as problem:
        raise _mismatch(span, problem.cause, problem.hint) from None
    except Fault as fault:
        raise _mismatch(span, f"`{name}` meets a fault at {fault.span}: {fault.message}") from None
    assert actor is not None
    seat = engine.game.seats.label(actor)
    if (player := _field(entry, "player", str, span, seat)) != seat:
        raise _mismatch(span, f"the move is saved as {player}'s, but {seat} is to act")
    if refusal:
        raise _mismatch(span, f"`{name}` is not legal here: {refusal.reason}")
    return move
