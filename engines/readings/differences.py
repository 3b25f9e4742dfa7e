"""Where a step under one reading differs from the same step under another.

Things are matched by name, since a reading may change a table, a map or a range.
"""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from itertools import zip_longest
from typing import Literal, NamedTuple

from engines import views
from engines.chance import if_possible
from engines.places import named_cells
from engines.readings.alignment import has_same_names, is_aligned
from engines.reference import Reference
from engines.steps import Fault, Move, Odds, State, Step, Told, move_text
from rulespec import ir

_MOST_OUTCOMES_NAMED = 8


class Difference(NamedTuple):
    """What `subject` is under each reading.

    For `moves`, the `actor` has so many under each, and `only` has one that the other lacks.
    """

    kind: Literal[
        "moves", "odds", "told", "view", "sight", "ranking", "side", "winner", "loss", "fault"
    ]
    subject: str = ""
    sides: tuple[str, str] = ("", "")
    actor: int = 0
    counts: tuple[int, int] = (0, 0)
    only: tuple[Move | None, Move | None] = (None, None)


class Readings:
    """Two games that were lowered from the same declarations, with other constants."""

    def __init__(self, game: ir.Game, other: ir.Game, *, audit: bool = False) -> None:
        self.games = game, other
        self.engines = Reference(game, audit=audit), Reference(other, audit=audit)
        self._same_names = has_same_names(game, other)
        self._is_aligned = is_aligned(game, other)
        self._cells = [{c.name: c for c in named_cells(g, "who has seen {}")} for g in self.games]

    def _move_key(self, side: int, state: State, move: Move) -> Hashable:
        return move if self._same_names else move_text(self.games[side], state, move)

    def their_move(self, step: Step, state: State, legal: Sequence[Move]) -> Move | None:
        """The other reading's counterpart of the move in `step`, if it is among `legal`."""
        if step.move is None or step.before[ir.PHASE_CELL] != state[ir.PHASE_CELL]:
            return None
        wanted = self._move_key(0, step.before, step.move)
        return next((move for move in legal if self._move_key(1, state, move) == wanted), None)

    def in_choices(self, states: tuple[State, State]) -> Difference | None:
        """In who is to act and what they may do, for states that look alike."""
        if self.engines[0].is_over(states[0]) or self.engines[0].is_automatic(states[0]):
            return None
        choices = [each.choices(state) for each, state in zip(self.engines, states, strict=True)]
        faults = [each.fault if isinstance(each, Step) else None for each in choices]
        if any(faults):
            return None if all(faults) else _in_faults(*faults)
        actors = [each.actor(state) or 0 for each, state in zip(self.engines, states, strict=True)]
        ours, theirs = map(self.games[0].seats.label, actors)
        if ours != theirs:
            return Difference("view", "the player to act", (ours, theirs))
        keyed = [
            {} if isinstance(moves, Step) else {self._move_key(n, states[n], m): m for m in moves}
            for n, moves in enumerate(choices)
        ]
        if keyed[0].keys() == keyed[1].keys():
            return None
        first, second = (
            next((move for key, move in keyed[n].items() if key not in keyed[1 - n]), None)
            for n in range(2)
        )
        counts = len(keyed[0]), len(keyed[1])
        return Difference("moves", actor=actors[0], counts=counts, only=(first, second))

    def in_step(self, ours: Step, theirs: Step) -> Difference | None:
        """In what two steps did, given the same move and, while they could be, outcomes."""
        for one, other in zip_longest(ours.outcomes, theirs.outcomes):
            if not (one and other and _same_odds(one[0], other[0])):
                return Difference("odds", "chance", (_odds_text(one), _odds_text(other)))
        if bool(ours.fault) != bool(theirs.fault):
            return _in_faults(ours.fault, theirs.fault)
        seen = None if ours.fault else self._in_views((ours.after, theirs.after))
        if seen and seen.subject == ir.WINNER_VARIABLE:
            return Difference("winner", sides=seen.sides)
        return seen or self._in_tellings(ours, theirs)

    def _in_tellings(self, *steps: Step) -> Difference | None:
        def key(told: Told | None) -> Hashable:
            content = told and (told.values if self._same_names else told.text)
            return told and (told.channel, told.audience, content)

        def text(told: Told | None) -> str:
            if told is None:
                return "nothing"
            game = self.games[0]
            seats = [game.seats.label(n) for n in range(game.players) if told.audience >> n & 1]
            return told.text + ("" if len(seats) == game.players else f" (to {', '.join(seats)})")

        told = ([e for e in step.events if isinstance(e, Told) and e.audience] for step in steps)
        for one, other in zip_longest(*told):
            if key(one) != key(other):
                either = one or other
                if either.channel == "ranking":
                    return self._in_standings(
                        either.subject, (one, other), (text(one), text(other))
                    )
                return Difference("told", either.subject, (text(one), text(other)))
        return None

    def _in_standings(
        self, seat: str, pair: tuple[Told, Told], texts: tuple[str, str]
    ) -> Difference:
        game = self.games[0]
        if not (game.has_common_results and all(e and e.channel == "ranking" for e in pair)):
            return Difference("ranking", seat, texts)
        ours, theirs = ([part.text for part in told.shown] for told in pair)
        keys = len(game.ranking)
        if game.loss and ours[-1] != theirs[-1]:
            return Difference("loss", seat, (ours[-1], theirs[-1]))
        if game.sides and ours[keys] != theirs[keys]:
            return Difference("side", seat, (ours[keys], theirs[keys]))
        return Difference("ranking", seat, (", ".join(ours[:keys]), ", ".join(theirs[:keys])))

    def _in_views(self, states: tuple[State, State]) -> Difference | None:
        """What only one reading has counts once it is no longer as it started."""
        if self._is_aligned and states[0] == states[1]:
            return None
        seen: list[set[int]] = []
        for name in self._cells[0] | self._cells[1]:
            cells = [each.get(name) for each in self._cells]
            if cells[0] and cells[1] and self._same_names:
                if states[0][cells[0].number] == states[1][cells[1].number]:
                    continue
            elif not all(cells) and all(
                states[n][cell.number] == self.games[n].initial[cell.number]
                for n, cell in enumerate(cells)
                if cell
            ):
                continue
            ours, theirs = (
                cell.type.family.label(state[cell.number]) if cell else "not there"
                for cell, state in zip(cells, states, strict=True)
            )
            if ours == theirs:
                continue
            seen = seen or [_seen_by_any(*each) for each in zip(self.games, states, strict=True)]
            if any(cell and cell.number in seen[n] for n, cell in enumerate(cells)):
                return Difference("view", name, (ours, theirs))
        return None


def _in_faults(*faults: Fault | None) -> Difference:
    ours, theirs = (f"a fault: {each.message}" if each else "no fault" for each in faults)
    return Difference("fault", sides=(ours, theirs))


def their_outcome(ours: tuple[Odds, int], odds: Odds) -> int | None:
    """The same outcome among other `odds`, if it can come up there."""
    family, value = ours[0].family, ours[1]
    if family != odds.family:
        if family.name != odds.family.name or family.label(value) not in odds.family.labels:
            return None
        value = odds.family.labels.index(family.label(value))
    return if_possible(odds, value)


def _shares(odds: Odds) -> dict[str, Fraction]:
    return {odds.family.label(n): Fraction(weight, odds.total) for n, weight in odds.possible()}


def _same_odds(one: Odds, other: Odds) -> bool:
    if one == other:
        return True
    # A die may have too many sides to list.
    if one.family.name != other.family.name or _spread(one) != _spread(other):
        return False
    return _shares(one) == _shares(other)


def _spread(odds: Odds) -> tuple[int, int | None]:
    if odds.weights is None:
        return odds.total, None if odds.family.labels else odds.values[0]
    possible = [value for value, _ in odds.possible()]
    return len(possible), None if odds.family.labels else possible[0]


def _odds_text(outcome: tuple[Odds, int] | None) -> str:
    if outcome is None:
        return "nothing more"
    odds = outcome[0]
    if odds.weights is None:
        ends = odds.family.label(odds.values[0]), odds.family.label(odds.values[-1])
        return f"one of {odds.total} values from {ends[0]} to {ends[1]}"
    shares = [f"{name} {share}" for name, share in _shares(odds).items()]
    return ", ".join(shares[:_MOST_OUTCOMES_NAMED]) + ", ..." * (len(shares) > _MOST_OUTCOMES_NAMED)


def _seen_by_any(game: ir.Game, state: State) -> set[int]:
    return {cell for seat in range(game.players) for cell in views.visible(game, state, seat)}
