"""Lowering a `secret`: whom it is kept from, where its pieces go, and what may show it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from rulespec import ir
from rulespec.diagnostics import Span, each_of, error, unknown, warning
from rulespec.ir.analysis import Code, traits, walk
from rulespec.lowering.core import constants, operands
from rulespec.lowering.core.program import Program, Scope
from rulespec.lowering.declarations import storage
from rulespec.lowering.questions import checks
from rulespec.syntax import nodes

_At = tuple[int, ...]


def secrets(
    program: Program, declared: nodes.Secret, phases: Sequence[ir.Phase]
) -> list[ir.Secret]:
    """One for each watcher, and each variable or zone that it covers."""
    telling, routes = list[Span](), _Routes([])
    if declared.until_shown:
        telling, routes = program.once("telling", "secret", declared.span, lambda: _survey(phases))
    lines = each_of(declared.showings, lambda showing: _lines(program, showing))
    found = []
    for scope, _ in checks.passes(program, declared):
        held, at = _subject(scope, declared.subject)
        during = checks.stretch(scope, declared.condition)
        pairs = zip(declared.showings, lines, strict=True)
        named = {span for each, spans in pairs if _applies(scope, each) for span in spans}
        allowed = tuple(dict.fromkeys(span for span in telling if span in named))
        for seat, own in _watchers(scope, declared.watcher, held, at):
            secret = ir.Secret(declared.name, held, at, seat, during, declared.span, own, allowed)
            found.append(secret)
            if isinstance(held, ir.Zone):
                found += (replace(secret, storage=pile) for pile in held.piles)
                found += routes.following(secret, program.players)
    return [*dict.fromkeys(found)]


def _survey(phases: Sequence[ir.Phase]) -> tuple[list[Span], "_Routes"]:
    """The lines that tell players something, and the ways that pieces go."""
    code = [*walk(_procedures(phases))]
    telling = [each.span for each in code if isinstance(each, ir.Located) and traits(each).tells]
    telling += [action.procedure.span for phase in phases for action in phase.actions]
    return telling, _Routes(code)


def _procedures(phases: Sequence[ir.Phase]) -> Iterator[ir.Procedure]:
    for phase in phases:
        yield from filter(None, (phase.procedure, *(each.procedure for each in phase.actions)))


def _subject(scope: Scope, subject: nodes.Expr) -> tuple[ir.Storage, _At]:
    program = scope.program
    base, given = operands.split_indices(subject)
    kept = program.declared(nodes.Declaration, "var", "zone")
    held: ir.Storage
    match kept.get(base.span.text):
        case nodes.Variable() as variable:
            held = storage.variable(program, variable)
        case nodes.Zone() as zone:
            held = storage.zone(program, zone)
        case _:
            raise unknown("variable or zone", base.span.text, base.span, kept)
    program.symbols.use(kept[held.name].keyword, nodes.Name(base.span, held.name))
    if len(given) > len(held.indices):
        hint = "name a variable or a zone, with some or all of its indices"
        raise error("arity", given[-1].span, f"`{held.name}` has no such index", hint)
    pairs = zip(given, held.indices, strict=False)
    return held, tuple(operands.constant(scope, node, type_, "the index") for node, type_ in pairs)


def _watchers(
    scope: Scope, who: nodes.Expr, held: ir.Storage, at: _At
) -> list[tuple[int, tuple[_At, ...]]]:
    """Each, with the instances that are their own and so no secret from them."""
    seats = scope.program.seats
    word = who.name if isinstance(who, nodes.Name) and not scope.is_declared(who.name) else ""
    if word == "everybody":
        return [(seat, ()) for seat in seats.type.values]
    if word != "others":
        return [(operands.constant(scope, who, seats.type, "the player"), ())]
    if not held.indices or held.indices[0].family != seats:
        cause = f"`{held.name}` is kept from others, but its first index is not a player"
        raise error("type", who.span, cause, "did you mean `everybody`?")
    return [(seat, () if at else ((seat,),)) for seat in seats.type.values if at[:1] != (seat,)]


def _applies(scope: Scope, showing: nodes.Showing) -> bool:
    test = showing.condition
    return not test or bool(constants.constant(operands.condition(scope, test), test.span))


def _lines(program: Program, showing: nodes.Showing) -> list[Span]:
    """A line is matched by its words, so one that is altered is no longer allowed.

    A variant may take away what the base game names, which is then passed over.
    """
    places = [each for each in program.with_actions if isinstance(each, nodes.Rule | nodes.Phase)]
    is_base = not program.patched.variants
    found = []
    for name in showing.places:
        named = [each for each in places if each.name == name.name]
        if is_base and not named:
            choices = (each.name for each in places)
            raise unknown("rule, action or phase", name.name, name.span, choices)
        for each in named:
            program.symbols.use(each.keyword, name)
        inside = nodes.walk(named)
        for line in showing.lines:
            if is_base and line not in inside:
                cause = f"`{name.name}` has no such line, so this allows nothing"
                hint = "write it as it stands there"
                program.warnings.append(warning("no-effect", line.span, cause, hint))
        if showing.lines:
            lines = [each for each in inside if each in showing.lines]
            moves = {each.span for each in lines if isinstance(each, nodes.Move)}
            # An action's own span stands for its open arguments.
            moving = (n for n in named if moves & {each.span for each in nodes.walk([n])})
            inside = [*nodes.walk(lines), *moving]
        found += [each.span for each in inside]
    return found


class _Routes:
    """From which zone to which the code can carry a piece. None is followed through a deck."""

    def __init__(self, code: Sequence[Code]) -> None:
        drawn = (each.source.zone for each in code if isinstance(each, ir.Draw))
        bags = (each for each in drawn if each.visibility == "hidden" and not each.internal)
        decks = {part for each in bags for part in (each, *each.piles)}
        self._onward: dict[Hashable, dict[Hashable, ir.Zone]] = defaultdict(dict)
        for each in code:
            if isinstance(each, ir.Move | ir.MoveRun | ir.Draw) and each.source and each.target:
                source, target = each.source.zone, each.target.zone
                if not decks & {source, target}:
                    self._onward[_stop(source, each.span)][_stop(target, each.span)] = target

    def following(self, secret: ir.Secret, players: int) -> Iterator[ir.Secret]:
        """The same secret of each zone that its pieces can reach out of the watcher's sight."""
        reached: list[Hashable] = [secret.storage]
        zones: dict[ir.Zone, tuple[_At, ...]] = {}
        for stop in reached:
            for onward, zone in self._onward.get(stop, {}).items():
                seen = [
                    n for n in zone.instances() if zone.viewers(n, players) >> secret.watcher & 1
                ]
                if zone.internal or len(seen) < len([*zone.instances()]):
                    zones[zone] = tuple(seen)
                    reached += [onward] * (onward not in reached)
        for zone, seen_there in zones.items():
            wider = replace(secret, storage=zone, at=(), left_out=seen_there)
            gained = (n for n in zone.instances() if wider.covers(zone, n))
            if not zone.internal and not all(secret.covers(zone, n) for n in gained):
                yield wider


def _stop(zone: ir.Zone, span: Span) -> Hashable:
    """Statements share the compiler's spare zones, but each leaves them empty."""
    return (zone, span) if zone.internal else zone
