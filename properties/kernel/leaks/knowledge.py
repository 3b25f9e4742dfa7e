"""What two plays agree on at each point of a step, as its branches and loops are followed."""

from collections.abc import Callable, Iterable, Sequence

from properties.kernel.leaks.origins import (
    At,
    Audience,
    Datum,
    Known,
    Origins,
    Version,
    is_public,
)
from rulespec import ir


class Knowledge(Origins):
    """`path` has the tests that one play has passed to get here, or is None if it has left.

    The step `is_clear` while all that was needed has been met.
    """

    def __init__(self, game: ir.Game) -> None:
        super().__init__(game)
        self.path: At | None = ()
        self.is_clear = True

    def suppose(self, test: Known) -> None:
        """It is true in both plays, all through the step."""
        self.learn(self.everybody, test)
        if isinstance(test, Datum) and test.op == "and":
            for part in test.parts:
                self.suppose(part)
        elif isinstance(test, Datum) and test.op == "==":
            for one, other in (test.parts, test.parts[::-1]):
                if isinstance(one, Datum):
                    one.ways.append((other,))

    def learn(self, audience: Audience, *values: Known) -> None:
        for value in values:
            if isinstance(value, Datum) and not value.is_public:
                value.told.append((audience, frozenset(self.path or ())))
                if value.op == "not":
                    self.learn(audience, *value.parts)

    def need(self, audience: Audience, *values: Known) -> None:
        """To these watchers, both plays must get here or neither, and agree on the values."""
        self.is_clear = self.is_clear and self.agree(audience, (*(self.path or ()), *values))

    def agree(self, audience: Audience, values: Iterable[Known]) -> bool:
        """Whether they surely do, for each watcher in the audience."""
        if not audience or not (doubtful := [each for each in values if not is_public(each)]):
            return True
        mask = audience if isinstance(audience, int) else self.everybody
        passed, seats = frozenset(self.path or ()), range(self.players)
        singly = (self._agree(1 << n, doubtful, passed) for n in seats if mask >> n & 1)
        return self._agree(audience, doubtful, passed) or all(singly)

    def given(self, test: Known, value: Known) -> Known:
        """The value if the test holds, and otherwise nothing."""
        if isinstance(test, int):
            return value if test else 0
        return self.made("given", test, value)

    def _agree(self, audience: Audience, values: Sequence[Known], passed: frozenset[Known]) -> bool:
        found = dict[Datum, bool]()

        def includes(wide: Audience) -> bool:
            if isinstance(wide, int) and isinstance(audience, int):
                return not audience & ~wide
            return wide in (audience, self.everybody)

        def agrees(value: Known) -> bool:
            if isinstance(value, int) or value.is_public:
                return True
            if value not in found:
                self.count()
                found[value] = any(includes(wide) and when <= passed for wide, when in value.told)
                found[value] = found[value] or any(all(map(agrees, way)) for way in value.ways)
                if value.op == "given" and not found[value] and value.parts[0] not in passed:
                    test, then = value.parts
                    found[value] = agrees(test) and self._agree(audience, [then], passed | {test})
            return found[value]

        return all(map(agrees, values))

    def branch(
        self, test: Known, then: Callable[[], None], otherwise: Callable[[], None] = lambda: None
    ) -> None:
        if isinstance(test, int):
            (then if test else otherwise)()
            return
        path, before, ends = self.path or (), self.versions, []
        for taken, run in ((test, then), (self.negation(test), otherwise)):
            self.path, self.versions = (*path, taken), before
            run()
            ends += [] if self.path is None else [(self.path, self.versions)]
        if len(ends) < 2:
            self.path, self.versions = ends[0] if ends else (None, before)
            return
        (_, ours), (_, theirs) = ends
        self.path = path
        if ours is not theirs:
            apart = (each for each in ours if ours[each] is not theirs[each])
            self.versions = ours | {n: Version((ours[n], theirs[n]), (test,)) for n in apart}

    def may_stay_known(self, storage: ir.Storage) -> bool:
        """Whether it is worth asking if everybody knows it all through a loop."""
        return isinstance(storage, ir.Variable) and storage.is_scratch

    def _known_to_all(self, storages: Iterable[ir.Storage]) -> list[ir.Storage]:
        def is_known(storage: ir.Storage) -> bool:
            held = (self.read(storage, at) for at in storage.instances())
            return self.agree(self.everybody, (*(self.path or ()), *held))

        return [*filter(is_known, storages)]

    def repeat(self, written: Sequence[ir.Storage], ends: At, run: Callable[[], None]) -> None:
        """Reads one pass for all. What is `written` stays public only if every pass keeps it so."""
        path, before = self.path, self.versions
        kept = self._known_to_all(filter(self.may_stay_known, written))

        def forget() -> None:
            self.path = path
            self.versions = before | {n: Version(is_public=n in kept) for n in written}

        while True:
            forget()
            self.branch(Datum([ends]), run)
            if kept == (kept := self._known_to_all(kept)):
                break
        forget()
