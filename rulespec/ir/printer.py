"""The lowered form as text, for tests and people. Two games that print alike play alike."""

from collections.abc import Iterable, Iterator
from hashlib import sha256

from rulespec import ir
from rulespec.ir.analysis import play_code, walk

_RENAMED = {"MoveRun": "move_run"}


def digest(game: ir.Game) -> str:
    return sha256(game_text(game).encode()).hexdigest()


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
    yield from (f"ranking {_signature(key)} = {text(key.value)}" for key in game.ranking)
    yield from (f"conserve {supply.family.name}" for supply, _ in game.conserved)
    yield from (f"invariant {each.name}: {text(each.value)}" for each in game.invariants)


def _type(type_: ir.Type) -> str:
    return str(list(type_.members)) if type_.members else f"{type_.low}..{type_.high}"


def _indices(array: ir.Array) -> str:
    return "".join(f"[{_type(index)}]" for index in array.indices)


def _storage(storage: ir.Storage) -> str:
    return f"{storage.visibility} {storage.name}{_indices(storage)}"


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
        yield from _nested(f"action {_signature(action.procedure)}{secrets}", lines)


def _block(block: ir.Block) -> Iterator[str]:
    for statement in block:
        match statement:
            case ir.If():
                yield from _nested(f"if {text(statement.condition)}", _block(statement.then))
                if statement.otherwise:
                    yield from _nested("else", _block(statement.otherwise))
            case ir.For():
                yield from _nested(" ".join(map(text, statement.clauses)), _block(statement.body))
            case ir.While():
                heading = f"while {text(statement.condition)}, at most {statement.limit}"
                yield from _nested(heading, _block(statement.body))
            case ir.Visit():
                pass
            case _:
                yield text(statement)


def _listed(parts: Iterable[object]) -> str:
    return ", ".join(map(text, parts))


def _indexed(name: str, indices: Iterable[ir.Expr]) -> str:
    return name + "".join(f"[{text(index)}]" for index in indices)


def text(part: object) -> str:
    """One expression, clause or simple statement."""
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
            return f"say({text(part.parts)})"
        case ir.Node():
            name = _RENAMED.get(type(part).__name__, type(part).__name__.lower())
            fields = {k: v for k, v in vars(part).items() if k not in ("low", "high", "span")}
            return f"{name}({_listed(fields.values())})"
        case ir.Type():
            return _type(part)
        case ir.Array() | ir.Family():
            return part.name
        case tuple():
            return f"[{_listed(part)}]"
    return "-" if part is None else repr(part)
