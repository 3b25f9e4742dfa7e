"""Whether a changed thing goes into a secret, by the table in docs/leaks.md."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cache
from operator import itemgetter
from typing import Literal, NamedTuple, assert_never

from engines.reference.altered import Record, Write
from rulespec import ir
from rulespec.ir.analysis import play_code, slots_read, traits, walk


class Thing(NamedTuple):
    """What was changed: the values or kinds that there are fewer of, and more of.

    An `argument` is a secret one. One that is not secret is `open`, as is luck that is told.
    """

    sort: Literal["hidden", "open", "argument"]
    family: ir.Family
    old: tuple[int, ...]
    new: tuple[int, ...]


def family_of(storage: ir.Storage) -> ir.Family:
    if isinstance(storage, ir.Zone):
        return storage.supply.family
    assert isinstance(storage, ir.Variable)
    return storage.type.family


class FlowRules:
    def __init__(self, game: ir.Game) -> None:
        self._plain = cache(lambda: {id(each) for each in _plain_statements(game)})

    def is_plain(self, statement: ir.Effect, source: ir.Storage | None = None) -> bool:
        """Whether it puts something that is not itself hidden."""
        is_from_the_open = source is not None and source.visibility == "public"
        return id(statement) in self._plain() or (
            is_from_the_open and not isinstance(statement, ir.Draw)
        )

    def plain(self, writes: Iterable[Write]) -> list[Write]:
        return [w for w in writes if self.is_plain(w.statement, w.source and w.source.zone)]

    def takes(self, secret: ir.Secret, thing: Thing, first: Record, again: Record) -> bool:
        if thing.family == family_of(secret.storage):
            ours, theirs = _flows(secret, first), _flows(secret, again)
            for way in ours.keys() & theirs.keys():
                lost, gained = ours[way] - theirs[way], theirs[way] - ours[way]
                if lost.keys() & thing.old and gained.keys() & thing.new:
                    return True
        writes = [[p for p in r.writes if secret.covers(p.storage, p.at)] for r in (first, again)]
        plain = [*map(self.plain, writes)]
        if isinstance(secret.storage, ir.Zone):
            compared = (plain, writes) if thing.sort == "argument" else (plain,)
            pairs = (map(_kinds, each) for each in compared)
            return any(one.total() == other.total() and one != other for one, other in pairs)
        writes = plain if thing.sort == "open" else writes
        given = [sorted(((p.at, p.value) for p in each), key=itemgetter(0)) for each in writes]
        return given[0] != given[1]


def _kinds(writes: Iterable[Write]) -> Counter[int]:
    kinds: Counter[int] = Counter()
    for write in writes:
        kinds[write.value] += write.amount
    return kinds


def _flows(secret: ir.Secret, record: Record) -> dict[Hashable, Counter[int]]:
    """For each way into the secret, what went in by it."""
    flows: dict[Hashable, Counter[int]] = defaultdict(Counter)
    for write in record.writes:
        if secret.covers(write.storage, write.at):
            source = write.source and (write.source.zone, write.source.at)
            way = write.statement.span, write.run, source, (write.storage, write.at)
            flows[way][write.value] += write.amount
    return flows


def _plain_statements(game: ir.Game) -> Iterator[ir.Effect]:
    """Assignments of a value, and moves of an amount, that reads nothing private or hidden."""
    guards = {action.procedure: action.guard for p in game.phases for action in p.actions}
    for procedure in walk(play_code(game)):
        if not isinstance(procedure, ir.Procedure):
            continue
        unseen: set[int] = set()
        known: set[ir.Storage] = {each.variable for each in game.records}
        for part in walk([*guards.get(procedure, ()), *procedure.body], into_calls=False):
            match part:
                case ir.Let() if _reads_unseen(part.value, unseen, known):
                    unseen.add(part.local.slot)
                case ir.Move() if not _reads_unseen(part.amount, unseen, known):
                    yield part
                case ir.Store(value=value) if not _reads_unseen(value, unseen, known):
                    known |= set() if part.indices else {part.variable}
                    if not (isinstance(value, ir.Const) and value.value == part.variable.initial):
                        yield part
                case ir.Move() | ir.Store() | ir.MoveRun() | ir.Draw() | ir.Shuffle() | ir.Roll():
                    pass
                case _ if isinstance(part, ir.Change):
                    assert_never(part)


def _reads_unseen(value: ir.Expr, unseen_slots: set[int], known: set[ir.Storage]) -> bool:
    inspected = filter(None, (traits(part).inspects for part in walk([value])))
    return bool(slots_read(value) & unseen_slots) or any(
        each.visibility != "public" and each not in known for each, _ in inspected
    )
