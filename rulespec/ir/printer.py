"""The lowered form as text, for tests and people. Two games that print alike play alike."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import assert_never, cast

from rulespec import ir
from rulespec.ir.analysis import play_code, walk


def game_text(game: ir.Game) -> str:
    return "\n".join(_game(game)) + "\n"


def _game(game: ir.Game) -> Iterator[str]:
    yield f"players {game.players}"
    for supply in game.supplies:
        kinds = zip(supply.copies, supply.family.labels, strict=True)
        yield f"pieces {supply.family.name}: " + ", ".join(f"{n} {kind}" for n, kind in kinds)
    for variable in game.variables:
        yield f"var {_storage(variable)}: {_type(variable.type)} = {variable.initial}"
    for zone in game.zones:
        shape = "bag of" if zone.capacity is None else f"row of {zone.capacity}"
        yield f"zone {_storage(zone)}: {shape} {zone.supply.family.name}" + ", full" * zone.full
    code = list(walk(play_code(game)))
    for table in dict.fromkeys(part.table for part in code if isinstance(part, ir.Lookup)):
        yield f"table {table.name}{_indices(table)} = {list(table.values)}"
    for function in dict.fromkeys(part.function for part in code if isinstance(part, ir.Call)):
        yield f"define {_signature(function)} = {text(function.value)}"
    for rule in dict.fromkeys(part.rule for part in code if isinstance(part, ir.Run)):
        yield from _nested(f"rule {_signature(rule)}", _block(rule.body))
    for number, phase in enumerate(game.phases):
        by = f" by {text(phase.actor.value)}" if phase.actor else ""
        yield from _nested(f"phase {number} {phase.name}{by}", _phase(phase))
    for part, is_lowest in zip_longest(game.standing, game.lowest):
        yield f"ranking {'lowest ' * bool(is_lowest)}{_signature(part)} = {text(part.value)}"
    yield from (f"conserve {supply.family.name}" for supply, _ in game.conserved)
    yield from (f"invariant {each.name}: {text(each.value)}" for each in game.invariants)


def _type(type_: ir.Type) -> str:
    return str(list(type_.members)) if type_.members else f"{type_.low}..{type_.high}"


def _indices(array: ir.Array) -> str:
    return "".join(f"[{_type(index)}]" for index in array.indices)


def _storage(storage: ir.Storage) -> str:
    seen = storage.visibility
    who = seen if isinstance(seen, str) else f"seen by {list(seen.values())}"
    return f"{who} {storage.name}{_indices(storage)}"


def _signature(callee: ir.Function | ir.Procedure) -> str:
    return f"{callee.name}({_listed(callee.parameters)})"


def _nested(heading: str, lines: Iterable[str]) -> Iterator[str]:
    yield f"{heading}:"
    yield from (f"    {line}" for line in lines)


def _phase(phase: ir.Phase) -> Iterator[str]:
    if phase.procedure:
        yield from _block(phase.procedure.body)
    for action in phase.actions:
        secrets = "".join(f" secret {each.name}" for each in action.parameters if each.secret)
        lines = [*map(text, action.guard), *_block(action.procedure.body)]
        heading = f"action {_signature(action.procedure)}{secrets}"
        yield from _nested("unseen " * action.unseen + heading, lines)


def _block(block: ir.Block) -> Iterator[str]:
    for statement in block:
        if not isinstance(statement, ir.Visit):
            yield from text(statement).split("\n")


def _compound(heading: str, block: ir.Block) -> str:
    return "\n".join(_nested(heading, _block(block)))


def _listed(parts: Iterable[object]) -> str:
    return ", ".join(map(_field, parts))


def _indexed(name: str, indices: Iterable[ir.Expr]) -> str:
    return name + "".join(f"[{text(index)}]" for index in indices)


def text(part: ir.AnyNode) -> str:
    match part:
        case ir.Const():
            return str(part.value)
        case ir.Local():
            return f"{part.name}%{part.slot}"
        case ir.Load():
            return _indexed(part.variable.name, part.indices)
        case ir.Lookup():
            return _indexed(part.table.name, part.indices)
        case ir.ZoneRef():
            return _indexed(part.zone.name, part.indices)
        case ir.Binary():
            return f"({text(part.left)} {part.op} {text(part.right)})"
        case ir.Checked():
            return f"checked({text(part.value)}, {_type(part.type)})"
        case ir.Fold():
            return f"{part.op}({' '.join(map(text, (part.value, *part.clauses)))})"
        case ir.Call():
            return f"{part.function.name}({_listed(part.arguments)})"
        case ir.Run():
            return f"{part.rule.name}({_listed(part.arguments)})"
        case ir.Loop():
            return f"for {text(part.local)} in {text(part.first)}..{text(part.last)}"
        case ir.Let():
            return f"let {text(part.local)} = {text(part.value)}"
        case ir.When():
            return f"when {text(part.condition)}"
        case ir.Store():
            return f"{_indexed(part.variable.name, part.indices)} = {text(part.value)}"
        case ir.Scalar():
            return text(part.value)
        case ir.Say():
            return f"say({_field(part.parts)})"
        case ir.If():
            otherwise = "\n" + _compound("else", part.otherwise) if part.otherwise else ""
            return _compound(f"if {text(part.condition)}", part.then) + otherwise
        case ir.For():
            return _compound(" ".join(map(text, part.clauses)), part.body)
        case ir.While():
            return _compound(f"while {text(part.condition)}, at most {part.limit}", part.body)
        case ir.Search():
            return _as_call(part, "search")
        case ir.Scan():
            bit = f"[{text(part.bit)}]" if part.bit else ""
            return f"scan({_listed((*part.cells, *part.arguments))}){bit}"
        case ir.MoveRun():
            return _as_call(part, "move_run")
        case (
            (ir.Size() | ir.Count() | ir.Piece() | ir.Marked() | ir.Not() | ir.Pick() | ir.Within())
            | (ir.Old() | ir.Clamped() | ir.UncheckedPiece() | ir.Handful() | ir.Goto() | ir.Move())
            | (ir.Draw() | ir.Shuffle() | ir.Roll() | ir.Reveal() | ir.Show() | ir.Ensure())
            | (ir.Tally() | ir.Visit())
        ):
            return _as_call(part, type(part).__name__.lower())
    assert_never(part)


def _as_call(node: ir.AnyNode, name: str) -> str:
    fields = (value for key, value in vars(node).items() if key not in ("low", "high", "span"))
    return f"{name}({_listed(fields)})"


def _field(part: object) -> str:
    match part:
        case ir.Node():
            return text(cast(ir.AnyNode, part))
        case ir.Type():
            return _type(part)
        case ir.Array() | ir.Family():
            return part.name
        case tuple():
            return f"[{_listed(part)}]"
    return "-" if part is None else repr(part)
