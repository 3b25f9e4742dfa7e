"""Answering "why can't I?" from the reasons on the rules' `require`s. No secret is given away."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, product

from engines.reference import Reference
from engines.steps import Fault, Move, State, argument_values
from properties.refusals import Barred, barred, barred_moves
from reports.stories.words import Words
from reports.terminal.move_parser import Arguments, actions_meant, arguments_meant, terms
from rulespec import ir

_MOST_TRIED = 200


def why_not(words: Words, engine: Reference, state: State, asked: str) -> list[str]:
    """`asked` may name an action, and values for some of its arguments."""
    tr, here = words.tr, engine.phase(state).actions
    everywhere = [action for phase in words.game.phases for action in phase.actions]
    meant = actions_meant(words, everywhere, asked)
    numbers = [n for n, each in enumerate(here) if any(each.name == one.name for one in meant)]
    if meant and not numbers:
        action = words.name("action", meant[0].name)
        return [tr("You cannot {action} at this point of the game.", action=action)]
    asking = Explainer(words, engine, state, engine.moves(state))
    if not terms(asked):
        return asking.overview()
    named = {n: arguments_meant(words, here[n], asked) for n in numbers or range(len(here))}
    most = max(map(len, named.values()))
    if not (numbers or most):
        names = words.listed(words.name("action", each.name) for each in here)
        return [tr("No such move is known. Ask about one of these: {moves}.", moves=names)]
    return [
        line
        for number, arguments in named.items()
        if len(arguments) == most
        for line in asking.answer(number, arguments)
    ]


class Explainer:
    """Unless the reader `sees_all`, a reason that rests on a secret is withheld."""

    def __init__(
        self,
        words: Words,
        engine: Reference,
        state: State,
        legal: Sequence[Move],
        *,
        sees_all: bool = False,
    ) -> None:
        self._words, self._engine, self._state = words, engine, state
        self._actions, self._legal, self._sees_all = engine.phase(state).actions, legal, sees_all

    def overview(self) -> list[str]:
        found = barred_moves(self._engine, self._state)
        lines = [line for n in range(len(self._actions)) for line in self._limits(n, found)]
        return list(dict.fromkeys(lines)) or [self._words.tr("No rule stands in your way.")]

    def answer(self, number: int, named: Arguments) -> list[str]:
        legal = [each for each in self._legal if each.action == number]
        if allowed := [each for each in legal if self._changed(each, named) == each]:
            move = self._words.move(self._state, allowed[0])
            limits = [] if named else self._limits(number, barred_moves(self._engine, self._state))
            return [self._words.tr("You can {move}.", move=move), *limits]
        return [self.objection(number, named)]

    def objection(self, number: int, named: Arguments) -> str:
        """To an action that has no legal move with these arguments."""
        legal = [each for each in self._legal if each.action == number]
        tried = (
            (self._changed(each, named) for each in legal) if legal else self._any(number, named)
        )
        moves = [*islice(dict.fromkeys(tried), _MOST_TRIED)]
        if refused := list(self._refused(moves)):
            return self._line(max(refused, key=self._progress))
        if named and moves:
            return self._line_for(self._words.move(self._state, moves[0]))
        return self._line_for(self._words.name("action", self._actions[number].name))

    def _limits(self, number: int, found: Sequence[Barred]) -> list[str]:
        """Of an action that is wholly barred, only the reason that stops its likeliest move."""
        refused = [each for each in found if each.move.action == number]
        told = [each for each in refused if not each.refusal.is_secret]
        if not any(each.action == number for each in self._legal):
            name = self._words.name("action", self._actions[number].name)
            return [self._line(told[-1]) if told else self._line_for(name)]
        lines = [self._line(self._likely(each)) for each in told]
        if len(told) < len(refused):
            lines.append(self._words.tr("Some moves are refused for a reason that you cannot see."))
        return lines

    def _likely(self, found: Barred) -> Barred:
        """A move with the same objection that is one argument away from a legal one, if any."""
        action = self._actions[found.move.action]
        legal = [each for each in self._legal if each.action == found.move.action]
        near = (
            self._changed(move, {parameter.name: values})
            for move in legal
            for parameter, values in argument_values(action, found.move)
        )
        refused = self._refused(islice(dict.fromkeys(near), _MOST_TRIED))
        return next((each for each in refused if each.refusal == found.refusal), found)

    def _changed(self, move: Move, named: Arguments) -> Move:
        given = argument_values(self._actions[move.action], move)
        return Move(move.action, tuple(n for p, own in given for n in named.get(p.name, own)))

    def _any(self, number: int, named: Arguments) -> Iterator[Move]:
        def choices(parameter: ir.Parameter) -> list[tuple[int, ...]]:
            if parameter.name in named:
                return [named[parameter.name]]
            values = parameter.type.values[:_MOST_TRIED]
            if parameter.handful:
                kinds = parameter.type.values
                return [tuple(int(kind == one) for kind in kinds) for one in (*values, None)]
            return [(each,) for each in values]

        ways = islice(product(*map(choices, self._actions[number].parameters)), _MOST_TRIED)
        return (Move(number, sum(each, ())) for each in ways)

    def _refused(self, moves: Iterable[Move]) -> Iterator[Barred]:
        for move in moves:
            with suppress(Fault):
                if found := barred(self._engine, self._state, move, openly=not self._sees_all):
                    yield found

    def _progress(self, found: Barred) -> int:
        """How many of the action's clauses the move passes."""
        guard = self._actions[found.move.action].guard
        spans = [each.span if isinstance(each, ir.When) else None for each in guard]
        return spans.index(found.refusal.span) if found.refusal.span in spans else -1

    def _line(self, found: Barred) -> str:
        reason = self._words.refusal(found.refusal, as_told=not self._sees_all)
        return self._line_for(self._words.move(self._state, found.move), reason)

    def _line_for(self, move: str, reason: str = "") -> str:
        tr = self._words.tr
        reason = reason or tr("the rules do not allow it")
        return tr("You cannot {move}: {reason}.", move=move, reason=reason.rstrip(".。"))
