"""Writing lines of a spec, and trying them in it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count, islice
from typing import Any, TypeVar

from properties.facts.kinds import Line
from rulespec import Spec, ir
from rulespec.syntax import nodes
from rulespec.syntax.parsing.parser import parse_text

D = TypeVar("D", bound=nodes.Declaration)


def the(kind: type[D], declarations: Iterable[nodes.Declaration]) -> D | None:
    return next((each for each in declarations if isinstance(each, kind)), None)


def invariant(name: str, test: str, *, states: bool) -> Line:
    return Line(f"invariant {name}: {test}", ir.Check("invariant", name), states)


class Writer:
    """`seat`, `rival` and `counters` are names that the spec has not taken."""

    def __init__(self, game: ir.Game, declarations: Sequence[nodes.Declaration]) -> None:
        self._game = game
        named = (nodes.Declaration, nodes.Member)
        taken = {each.name for each in nodes.walk(declarations) if isinstance(each, named)}
        ranking = the(nodes.Ranking, declarations)

        def free(letters: str) -> Iterable[str]:
            names = (each + "_" * length for length in count() for each in letters)
            return (each for each in names if each not in taken)

        self.seat, self.rival, other = islice(free("pqr"), 3)
        if ranking and ranking.player.name == self.rival:
            self.rival = other
        self.counters = [*islice(free("ijkmn"), 20)]

    def each(self, storage: ir.Storage, *, own: bool = False) -> tuple[str, str]:
        """An instance, and the `for`s that run through all, or through `seat`'s `own`."""
        is_owned = is_players(self._game, storage)
        names = [self.seat] * is_owned + self.counters
        pairs = [*zip(names, storage.indices, strict=False)]
        loops = "".join(f" for {name} in {index.name}" for name, index in pairs[own:])
        return storage.name + "".join(f"[{name}]" for name, _ in pairs), loops

    def total(self, storage: ir.Storage, *, own: bool = False) -> str:
        """Of a variable's values or a zone's sizes."""
        one, loops = self.each(storage, own=own)
        if isinstance(storage, ir.Variable) and storage.type.family == ir.TRUTH:
            return f"count({one}{loops})" if loops else f"(1 if {one} else 0)"
        one = f"size({one})" if isinstance(storage, ir.Zone) else one
        return f"sum({one}{loops})" if loops else one


def is_players(game: ir.Game, storage: ir.Storage) -> bool:
    """Whether its first index is any player."""
    first = [(n.family, n.low, n.count) for n in storage.indices[:1]]
    return first == [(game.seats, 0, game.players)]


def pasted(spec: Spec, lines: Iterable[Line]) -> Spec:
    """May raise `InputError`."""
    declarations = spec.declarations
    for line in lines:
        if line.action:
            (rule,) = parse_text(f"rule pasted:\n    {line.text}\n", spec.path, [])
            assert isinstance(rule, nodes.Rule)
            declarations = _inserted(declarations, line, rule.body)
        else:
            declarations += tuple(parse_text(line.text + "\n", spec.path, []))
    return Spec(spec.name, spec.path, [*declarations])


def _inserted(part: Any, line: Line, code: nodes.Block) -> Any:
    if isinstance(part, nodes.Rule) and part.span == line.action:
        spans = [*(each.span for each in part.body), None]
        at = spans.index(line.above)
        return replace(part, body=(*part.body[:at], *code, *part.body[at:]))
    if isinstance(part, tuple):
        new = tuple(_inserted(each, line, code) for each in part)
        return part if all(a is b for a, b in zip(new, part, strict=True)) else new
    if not isinstance(part, nodes.Node):
        return part
    fields = {name: _inserted(value, line, code) for name, value in vars(part).items()}
    is_same = all(value is getattr(part, name) for name, value in fields.items())
    return part if is_same else replace(part, **fields)
