"""Two whole copies of a step, which share every term that the watcher sees.

What the copies tell is compared as two sequences, since different statements can tell one value.
The copies may run different actions, if both are unseen.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import zip_longest
from typing import Any, NamedTuple, assert_never

from engines.symbolic.smt.terms import Term, Value, support
from engines.symbolic.smt.traversal import Substitution
from engines.symbolic.transitions import Event, Transition
from properties.kernel.leaks.no_leak.silence import Silence
from properties.kernel.leaks.symbolic_views import Observable, SymbolicView, indices, shape
from rulespec import ir


class _Entry(NamedTuple):
    """An event as one copy tells it. Those of one `sort` read as their `values` do.

    It is of the zones or variable in `names` at the indices `at`, or else of an expression's text.
    """

    when: Value
    channel: str
    sort: Any
    values: tuple[Value, ...]
    amount: Value | None
    names: tuple[str, ...] | str
    at: tuple[Value, ...]


class Compared(NamedTuple):
    """Given the `premises`: whether the step `leaks`, and whether the plays may stay `alike`."""

    premises: list[Value]
    leaks: Value
    alike: Value
    other: Substitution


class Copies:
    """`other` reads a formula about the state in the second copy."""

    def __init__(self, view: SymbolicView, silence: Silence) -> None:
        self.view, self.terms = view, view.terms
        self._state = self.terms.copies(support(*view.unseen))
        for slot, is_seen in view.recognised().items():
            self._state[slot] = self.terms.choose(is_seen, slot, self._state[slot])
        self.other = Substitution(self.terms, self._state)
        self.silence = silence
        self.step = cache(self._step)

    def menus_differ(self, phase: int) -> Value:
        return self._differ(self.view.menu(phase), self.other)

    def _differ(self, observables: Iterable[Observable], other: Substitution) -> Value:
        terms = self.terms
        return terms.any(
            *(terms.all(when, terms.negate(terms.equal(v, other(v)))) for when, v in observables)
        )

    def _other_in(self, transition: Transition) -> Substitution:
        terms, view = self.terms, self.view
        renaming: dict[Term, Value] = terms.copies(support(*view.chance_inputs(transition)))
        is_own = view.is_acting(transition)
        for unknowns in view.secret_parameters(transition):
            for ours, theirs in terms.copies(support(*unknowns)).items():
                renaming[ours] = terms.choose(is_own, ours, theirs)
        return Substitution(terms, self._state | renaming)

    def _step(self, origin: int | None, ours: Transition, theirs: Transition) -> Compared:
        """Of steps that the watcher notices in both copies."""
        terms, view, other = self.terms, self.view, self._other_in(theirs)
        (told, said), (told_there, said_there) = self._entries(ours), self._entries(theirs)
        is_excused, told_alike = self._compare(told, told_there, other)
        _, said_alike = self._compare(said, said_there, other)
        premises = [*ours.premises, *map(other, theirs.premises)]
        if ours.actor is not None:
            premises.append(terms.equal(ours.actor, other(ours.actor)))
        if ours is theirs:
            seen_alike = terms.negate(self._differ(view.observables(ours), other))
        else:
            seen_alike = terms.negate(self.silence.end_apart(ours, theirs, other))
            premises.append(terms.negate(view.is_acting(ours)))
        silent = self.silence.of(origin, ours).when, other(self.silence.of(origin, theirs).when)
        counts = terms.negate(terms.any(is_excused, *silent))
        leaks = terms.all(counts, terms.negate(terms.all(told_alike, said_alike, seen_alike)))
        return Compared([*dict.fromkeys(premises)], leaks, terms.all(counts, seen_alike), other)

    def _entries(self, transition: Transition) -> tuple[list[_Entry], list[_Entry]]:
        """What is told, and what is said."""
        events = [*transition.events, *self.view.ranking(transition)]
        events.sort(key=lambda each: not self.view.is_sight(each))
        entries = [entry for entry in map(self._entry, events) if entry.when != 0]
        said = [each for each in entries if each.channel == "say"]
        return [each for each in entries if each.channel != "say"], said

    def _entry(self, event: Event) -> _Entry:
        when = self.view.is_told(event)
        if event.amount is not None:
            when = self.terms.all(when, self.terms.less(0, event.amount))
        names: tuple[str, ...] | str = tuple(storage.name for storage, _ in event.about)
        if isinstance(event.node, ir.Reveal) and not names:
            names = event.node.text
        at = tuple(indices(event))
        return _Entry(when, event.channel, _sort(event), event.values, event.amount, names, at)

    def _compare(
        self, ours: Sequence[_Entry], theirs: Sequence[_Entry], other: Callable[[Value], Value]
    ) -> tuple[Value, Value]:
        """Whether the first difference is surely excused, and whether there surely is none.

        It walks both lists at once, passing over what is not told.
        """
        terms = self.terms
        theirs = [
            each._replace(
                when=other(each.when),
                values=tuple(map(other, each.values)),
                amount=None if each.amount is None else other(each.amount),
                at=tuple(map(other, each.at)),
            )
            for each in theirs
        ]
        end, excused = (len(ours), len(theirs)), []
        arrivals: dict[tuple[int, int], list[Value]] = defaultdict(list, {(0, 0): [1]})
        while arrivals and (at := min(arrivals)) != end:
            if (here := terms.any(*arrivals.pop(at))) == 0:
                continue
            i, j = at
            if i == end[0] or j == end[1]:
                left = theirs[j] if i == end[0] else ours[i]
                excused.append(terms.all(here, left.when, int(left.channel == "reveal")))
                following = (i, j + 1) if i == end[0] else (i + 1, j)
                arrivals[following].append(terms.all(here, terms.negate(left.when)))
                continue
            a, b = ours[i], theirs[j]
            same, is_excused = self._meet(a, b)
            both, neither = terms.all(a.when, b.when), terms.negate(terms.any(a.when, b.when))
            excused.append(terms.all(here, both, is_excused))
            passes = terms.any(neither, terms.all(both, same))
            if a.when == b.when:
                passes = terms.implies(both, same)
            else:
                arrivals[i + 1, j].append(terms.all(here, terms.negate(a.when), b.when))
                arrivals[i, j + 1].append(terms.all(here, a.when, terms.negate(b.when)))
            arrivals[i + 1, j + 1].append(terms.all(here, passes))
        return terms.any(*excused), terms.any(*arrivals[end])

    def _meet(self, a: _Entry, b: _Entry) -> tuple[Value, Value]:
        """Whether two told entries surely read the same, and whether they surely are excused."""
        terms = self.terms
        if a.channel != b.channel:
            return 0, int("reveal" in (a.channel, b.channel))
        same, differ = self._values_meet(a, b)
        of_others = self._of_others(a, b)
        same = terms.all(same, terms.negate(of_others))
        if a.channel == "reveal":
            return same, terms.any(differ, of_others)
        return same, terms.all(differ, terms.negate(of_others))

    def _of_others(self, a: _Entry, b: _Entry) -> Value:
        """Whether they surely are of different things."""
        if isinstance(a.names, str) != isinstance(b.names, str):
            # A `let` may have the name of a variable.
            one, other = (
                n.partition("[")[0] if isinstance(n, str) else n[0] for n in (a.names, b.names)
            )
            return int(one != other)
        if a.names != b.names:
            return 1
        return self.terms.negate(self.terms.all(*map(self.terms.equal, a.at, b.at)))

    def _values_meet(self, a: _Entry, b: _Entry) -> tuple[Value, Value]:
        """Whether their values surely read the same, and whether they surely do not."""
        terms = self.terms
        if a.sort != b.sort:
            return 0, 0 if a.channel == "say" else self._read_apart(a, b)
        if (a.amount is None) != (b.amount is None):
            return 0, 0
        # Draws of several cannot be lined up one by one unless they are of as many.
        lined_up = 1 if a.amount is None or b.amount is None else terms.equal(a.amount, b.amount)
        pairs = zip_longest(a.values, b.values, fillvalue=ir.NONE)
        same = terms.all(*(terms.equal(*pair) for pair in pairs))
        return terms.all(lined_up, same), terms.all(lined_up, terms.negate(same))

    def _read_apart(self, *entries: _Entry) -> Value:
        """Values of unlike sorts may still share a name, or both read as none or nothing."""
        terms = self.terms
        one, other = ({*each.sort[0].labels} for each in entries)
        if one & other or {"none", "nothing"} & (one | other):
            return 0
        blank = (
            terms.equal(value, 0 if each.sort[1] else ir.NONE) if each.sort[0].labels else 0
            for each in entries
            for value in each.values
        )
        return terms.negate(terms.all(*blank))


def _sort(event: Event) -> Any:
    """For a told value, its `shape`."""
    match node := event.node:
        case ir.Say():
            return tuple(part if isinstance(part, str) else _layout(part) for part in node.parts)
        case ir.Reveal():
            return shape(node.subject)
        case ir.Show() | ir.Shuffle():
            return node.row.zone.supply.family, False
        case ir.Draw():
            return node.source.zone.supply.family, False
        case ir.Roll():
            return node.variable.type.family, False
        case None:
            return None
    assert_never(node)


def _layout(shown: ir.Shown) -> object:
    return shape(shown), shown.zone.capacity if isinstance(shown, ir.ZoneRef) else None
