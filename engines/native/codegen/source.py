"""A game as one C file: its sizes, the runtime, and its rules. No text of the spec is in it."""

from collections.abc import Iterator
from functools import cache
from inspect import getfile
from pathlib import Path
from threading import Lock

from engines.native.codegen import structs
from engines.native.codegen.expressions import Expressions
from engines.native.codegen.measurements import define_questions
from engines.native.codegen.moves import Moves, switch
from engines.native.codegen.statements import WIDEST_LISTED_ROLL, Statements
from engines.native.codegen.unit import Features, Unit, integer_type, listed, literal
from engines.native.codegen.walks import WalkedStatements, define_ask
from engines.play.loop import MAX_AUTOMATIC_RUN
from rulespec import ir, limits

_RUNTIME = Path(__file__).parents[1] / "runtime"
# The room on the stack is one setting for all threads.
_ONE_AT_A_TIME = Lock()


def c_source(game: ir.Game, features: Features) -> str:
    unit = Unit(game, features)
    expressions = Expressions(unit)
    statements = WalkedStatements(unit, expressions)
    with _ONE_AT_A_TIME, limits.compiling():
        _define_automatic_steps(unit, statements)
        Moves(unit, expressions, statements).define()
        define_questions(unit, expressions, statements)
        _define_sights(unit, expressions)
        define_ask(unit, expressions)
    _describe_actions(unit)
    _describe_storage(unit)
    parts = (
        *_heading(game, features),
        *_headers(_RUNTIME, "base.h", "bits.h", "pieces.h", "masks.h", "graphs.h"),
        *_headers(_RUNTIME / "moves", "handfuls.h", "offers.h"),
        *unit.definitions,
        *_headers(_RUNTIME, "steps.h", "run.h", "sight.h", "tapes.h", "agents.h"),
        *_agents(game, features),
        *_headers(_RUNTIME, *features.entry.split()),
    )
    return "\n".join(parts)


@cache
def _headers(folder: Path, *names: str) -> list[str]:
    return [(folder / name).read_text(encoding="utf-8") for name in names]


def _agents(game: ir.Game, features: Features) -> Iterator[str]:
    for kind in features.agents:
        yield from (f"#define {name} {int(value)}" for name, value in kind.constants(game).items())
        yield from kind.definitions(game)
        yield from _headers(Path(getfile(kind)).parent, *kind.headers)
    addresses = (f"&{kind.name}_agent" for kind in features.agents)
    yield f"static const Agent *const AGENTS[] UNUSED = {{{listed([*addresses, 0])}}};"


def _heading(game: ir.Game, features: Features) -> Iterator[str]:
    actions = game.actions
    constants = {
        "WATCH": features.watch,
        "AUDIT": features.audit,
        "OBSERVES": features.observes,
        "FORESEES": features.foresees,
        "FOLLOW": features.follow,
        "NOTES": features.notes,
        "TRACES": features.traces,
        "PLAYERS": game.players,
        "CELLS": game.cell_count,
        "OVER": game.over,
        "KEYS": len(game.ranking),
        "HAS_SIDES": bool(game.sides),
        "STANDING": len(game.standing),
        "HAS_WINNER": bool(game.winner),
        "HAS_LOSS": bool(game.loss),
        "WINS_TOGETHER": game.is_cooperative,
        "ACTIONS": len(actions),
        "ARITY": max([1, *(len(action.procedure.parameters) for action in actions)]),
        "HAS_HANDFULS": any(each.handful for action in actions for each in action.parameters),
        "METRICS": len(game.metrics),
        "SITES": len(game.sites) * features.watch,
        "EDGES": len(game.edges) * features.watch,
        "CHECKS": len(game.checks) * features.audit,
        "FAULTS_CHECK": game.checks.index(ir.FAULTS) * features.audit,
        "STUCK_CHECK": game.checks.index(ir.NEVER_STUCK) * features.audit,
        "STORAGES": len(game.storages) * features.listens,
        "HAS_MARKS": any(zone.has_marks for zone in game.zones),
        "MOVES_PER_ACTION": limits.MOVES_PER_ACTION,
        "MAX_AUTOMATIC_RUN": MAX_AUTOMATIC_RUN,
        "UNLISTED": ir.Strategy.UNLISTED,
        "WIDEST_LISTED_ROLL": WIDEST_LISTED_ROLL,
    }
    yield from (f"#include <{header}.h>" for header in ("stdbool", "stddef", "stdint"))
    yield from (f"#define {name} {int(value)}" for name, value in constants.items())
    if features.foresees:
        # Its hooks read the cells in the middle of a step, by another pointer.
        yield "#define restrict"
    locals_ = [each for action in actions for each in action.procedure.parameters]
    arguments = [len(actions), *(end for each in locals_ for end in (each.low, each.high))]
    yield "typedef int64_t num;"
    yield f"static const num SIGN[KEYS] = {{{listed(game.signs)}}};"
    # Cells of one byte could alias anything, which would stop the compiler from keeping values.
    yield f"typedef {integer_type(_cell_extremes(game), bits=16)} cell;"
    yield f"typedef {integer_type(arguments)} argument;"
    yield structs.declarations()


def _cell_extremes(game: ir.Game) -> Iterator[int]:
    for variable in game.variables:
        yield from (variable.type.low, variable.type.high)
    for zone in game.zones:
        yield from (zone.largest_size, zone.kinds, (2 << game.players) * zone.has_marks)


def _define_automatic_steps(unit: Unit, statements: Statements) -> None:
    phases, position = enumerate(unit.game.phases), unit.features.position
    runs = [(n, f"{statements.run(phase.procedure)};") for n, phase in phases if phase.procedure]
    unit.define("LOCAL void run_automatic", [], switch("c[0]", runs))
    opening = [f"{statements.run(position.procedure)};"] if position else []
    unit.define("LOCAL void run_position", [], opening)
    is_automatic = unit.table([int(phase.actor is None) for phase in unit.game.phases])
    unit.definitions.append(f"#define is_automatic(c) {is_automatic}[(c)[0]]")


def _define_sights(unit: Unit, expressions: Expressions) -> None:
    """Adds to a mask what a seat sees just now, by a test of the state."""
    lines: list[str] = []
    for sight in unit.game.sights if unit.features.listens else ():
        storage, every = sight.storage, list(sight.storage.instances())
        at = [f"{unit.table(column)}[n]" for column in zip(*every, strict=True)]
        start = f"{unit.table([storage.cell(each) for each in every])}[n]"
        lines += (
            f"for (num n = 0; n < {len(every)}; n++)",
            f"if (holds(p, {expressions.call(sight.test, [*at, 'seat'])}))",
            f"for (num at = 0; at < {storage.width}; at++) mask[{start} + at] = -1;",
        )
    unit.define("INLINE void add_sights", ["num seat", "cell *mask"], lines)


def _describe_actions(unit: Unit) -> None:
    described = []
    for action in unit.game.actions:
        slots = [
            (literal(each.low), literal(each.high), kind, len(p.locals) * p.handful, int(p.secret))
            for p in action.parameters
            for kind, each in enumerate(p.locals)
        ]
        name = unit.fresh("slots") if slots else "0"
        if slots:
            items = listed(f"{{{listed(slot)}}}" for slot in slots)
            unit.definitions.append(f"static const Slot {name}[] = {{{items}}};")
        described.append(f"{{{len(slots)}, {name}}}")
    unit.definitions.append(f"static const Action ACTION[] = {{{listed([*described, '{0, 0}'])}}};")


def _describe_storage(unit: Unit) -> None:
    described = []
    for each in unit.game.storages if unit.features.listens else ():
        is_alike = each.visibility in ("public", "hidden")
        fields = (
            each.base,
            each.length,
            each.width,
            "EVERYONE" if each.visibility == "public" else 0,
            0 if is_alike else unit.table(each.all_viewers(unit.game.players), "Seats"),
            unit.zone(each) if isinstance(each, ir.Zone) else 0,
            unit.uniform_odds(each.type) if isinstance(each, ir.Variable) else "{0}",
        )
        described.append(f"{{{listed(fields)}}}")
    unit.definitions.append(f"static const Storage STORAGE[] = {{{listed([*described, '{0}'])}}};")
