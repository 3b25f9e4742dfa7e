"""Where a play differs with a slip: in the moves, odds, state, result, or what somebody sees."""

from collections.abc import Iterator
from dataclasses import replace

from engines import views
from engines.facts import Instance
from engines.places import Cell, named_cells
from engines.readings.differences import Difference, Readings
from engines.readings.following import Fork
from engines.steps import Fault, State, Step, Told, action_of, move_text
from properties.auditing.verdicts import Parting
from rulespec import ir


def _declared_cells(game: ir.Game) -> dict[str, Cell]:
    """The compiler's own are left out, but for the phase and the winner."""
    kept = (each for each in game.storages if not each.internal or not each.base)
    numbers = {n for each in kept for n in each.cell_range}
    cells = named_cells(game, "who has seen {}")
    return {n.name: n for n in cells if n.number in numbers or n.name == ir.WINNER_VARIABLE}


class Slipped(Readings):
    """The rules as written, and with a slip.

    Unlike between readings, a hidden value counts at once, and a later key of the ranking only if
    it changes who wins.
    """

    def __init__(self, game: ir.Game, other: ir.Game) -> None:
        # No check is part of play, so one that faults must not end it.
        super().__init__(replace(game, invariants=()), replace(other, invariants=()))
        ours, theirs = map(_declared_cells, self.games)
        self.cells = [(cell, theirs[name]) for name, cell in ours.items() if name in theirs]
        self._is_laid_alike = ours.keys() == theirs.keys() and self._is_aligned
        seen = [{each.name: each.visibility for each in own.storages} for own in self.games]
        self._has_sights = bool(game.sights or other.sights)
        self._is_seen_alike = all(seen[1].get(name, each) == each for name, each in seen[0].items())
        self._is_seen_alike &= not self._has_sights

    def in_step(self, ours: Step, theirs: Step) -> Difference | None:
        def plain(game: ir.Game, step: Step) -> Step:
            """Less the ranking, and what `seen by` repeats wherever the compiler is unsure."""
            told = (n for n in step.events if isinstance(n, Told) and n.channel != "ranking")
            return replace(step, events=[n for n in told if not game.is_sight(n.span)])

        found = super().in_step(plain(self.games[0], ours), plain(self.games[1], theirs))
        if found or ours.fault or ours.kind == "halt":
            return found
        return self._in_sight(ours, theirs) or self.in_results((ours.after, theirs.after))

    def unlike(self, states: tuple[State, State]) -> Iterator[tuple[Cell, str, str]]:
        """Each cell that differs, with its two values."""
        if self._is_laid_alike and states[0] == states[1]:
            return
        for one, other in self.cells:
            values = states[0][one.number], states[1][other.number]
            if values[0] != values[1] or not self._same_names:
                labels = one.type.family.label(values[0]), other.type.family.label(values[1])
                yield from [(one, *labels)] * (labels[0] != labels[1])

    def _in_views(self, states: tuple[State, State]) -> Difference | None:
        found = (Difference("view", cell.name, (a, b)) for cell, a, b in self.unlike(states))
        return next(found, None)

    def in_results(self, states: tuple[State, State]) -> Difference | None:
        if not self.engines[0].is_over(states[0]):
            return None
        try:
            ours, theirs = (e.standings(s) for e, s in zip(self.engines, states, strict=True))
        except Fault:
            return None
        for seat, name in enumerate(self.games[0].seats.labels):
            if (seat in ours.winners) != (seat in theirs.winners):
                sides = ("true", "false") if seat in ours.winners else ("false", "true")
                return Difference("ranking", f"wins({name})", sides)
        for seat, name in enumerate(self.games[0].seats.labels):
            if (one := ours.rows[seat][0]) != (other := theirs.rows[seat][0]):
                label = self.games[0].ranking[0].family.label
                return Difference("ranking", f"score({name})", (label(one), label(other)))
        return None

    def _in_sight(self, *steps: Step) -> Difference | None:
        """For a cell, `counts` says under which of the two the seat sees it."""
        if steps[0].move and steps[1].move:
            shown = [
                "nothing"
                if action_of(game, step.before, step.move).unseen
                else move_text(game, step.before, step.move, hide_secrets=True)
                for game, step in zip(self.games, steps, strict=True)
                if step.move
            ]
            if shown[0] != shown[1]:
                return Difference("sight", "the move", (shown[0], shown[1]))
        for seat in () if self._is_seen_alike else range(self.games[0].players):
            seen = [views.visible(g, s.after, seat) for g, s in zip(self.games, steps, strict=True)]
            for one, other in self.cells:
                is_set = steps[0].after[one.number] != self.games[0].initial[one.number]
                is_seen = other.number in seen[1]
                if (is_set or self._has_sights) and is_seen != (one.number in seen[0]):
                    label = self.games[0].seats.label(seat)
                    sides = f"hidden from {label}", f"seen by {label}"
                    if is_seen:
                        return Difference("sight", one.name, sides, counts=(0, 1))
                    return Difference("sight", one.name, sides[::-1], counts=(1, 0))
        return None


def parting_of(fork: Fork) -> Parting:
    found, games = fork.difference, fork.readings.games
    moves = sum(step.kind == "move" for step in fork.plays[0][: fork.shared + 1])
    if found.kind == "moves":
        side = 0 if found.only[0] else 1
        move = found.only[side]
        assert move
        text = move_text(games[side], fork.plays[side][fork.shared].before, move)
        moves = sum(step.kind == "move" for step in fork.plays[0][: fork.shared])
        return Parting("move", text, ("illegal", "legal") if side else ("legal", "illegal"), moves)
    if found.kind == "sight":
        is_more = found.counts[0] <= found.counts[1]
        return Parting("sight", found.subject, found.sides, moves, is_more)
    if found.kind == "told":
        return _in_tellings(fork)._replace(moves=moves)
    if found.kind == "odds" or found.kind == "fault":
        return Parting(found.kind, found.subject, found.sides, moves)
    if found.kind == "view":
        return Parting("state", found.subject, found.sides, moves)
    return Parting("result", found.subject or "the winner", found.sides, moves)


def amount_told(told: Told) -> int:
    """In pieces, or in values."""
    return sum(sum(n.values) if n.shape == "counts" else len(n.values) for n in told.shown)


def _news(game: ir.Game, step: Step) -> dict[tuple[int, str, tuple[int, ...]], bool]:
    """Each seat, subject and values that are told, and whether the seat cannot see that anyway."""
    storages = {each.name: each for each in game.storages}

    def is_news(told: Told, seat: int) -> bool:
        if not isinstance(about := told.about, Instance) or about.name not in storages:
            return True
        is_seen = views.always_sees(game, storages[about.name], about.at, seat)
        # Everybody sees that a zone is empty.
        return not is_seen and amount_told(told) > 0

    return {
        (seat, told.subject, told.values): is_news(told, seat)
        for told in step.events
        if isinstance(told, Told) and told.channel != "ranking"
        for seat in range(game.players)
        if told.audience >> seat & 1
    }


def _in_tellings(fork: Fork) -> Parting:
    game = fork.readings.games[0]
    ours, theirs = (_news(game, play[fork.shared]) for play in fork.plays)
    for own, other, is_more in ((theirs, ours, True), (ours, theirs, False)):
        if only := [key for key, is_news in own.items() if is_news and key not in other]:
            seat, subject, _ = only[0]
            sides = (f"not shown to {game.seats.label(seat)}", f"shown to {game.seats.label(seat)}")
            return Parting("told", subject, sides if is_more else sides[::-1], shows_more=is_more)
    return Parting("told", fork.difference.subject, ("", "told otherwise, with nothing new in it"))
