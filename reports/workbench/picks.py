"""Narrowing the legal moves to one, a click at a time.

A pick is the id of something on the table, or else a button: `#action/2`, `#value/card/3`,
`#enough` for a handful, or `#move/17`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from engines.facts import Shown
from engines.reference import Reference
from engines.steps import Move, State
from reports.html.drawings import Drawing
from reports.output.documents import Json
from reports.stories.words import Words, capitalised
from reports.terminal.why_not import Explainer
from reports.workbench.halves import Half
from reports.workbench.handles import Handles, Meaning
from reports.workbench.messages import Declined

# So few moves are each given a button. So many values get none, if they can all be clicked.
_FEW_MOVES, _MANY_VALUES = 4, 13
_ASKED, _LATER = "＿＿", "…"  # noqa: RUF001


@dataclass(frozen=True)
class Choice:
    """What is left after the `picks`, by action; or else the `move` that they come to."""

    halves: dict[int, Half]
    picks: tuple[str, ...] = ()
    move: Move | None = None


class Picker:
    """For one turn, as its player sees it."""

    def __init__(
        self,
        words: Words,
        engine: Reference,
        state: State,
        legal: Sequence[Move],
        drawing: Drawing,
        *,
        sees_all: bool,
    ) -> None:
        self._words, self._state, self._legal = words, state, legal
        self._explainer = Explainer(words, engine, state, legal, sees_all=sees_all)
        actions = engine.phase(state).actions
        self._meanings = [Handles(words.game, each, state).meanings(drawing) for each in actions]
        self._every = {
            number: Half(action, [each for each in legal if each.action == number])
            for number, action in enumerate(actions)
        }
        self.start = Choice({n: half for n, half in self._every.items() if half.moves})

    def after(self, choice: Choice, clicked: Sequence[str]) -> Choice:
        """`clicked` is a pick, and then whatever it lies in. Raises `Declined`, with the reason."""
        for pick in clicked:
            if move := self._whole_move(pick):
                return Choice({}, (*choice.picks, pick), move)
            if halves := self._narrowed(choice.halves, pick):
                return Choice(halves, (*choice.picks, pick), _settled(choice.halves, halves))
        raise Declined(self._objection(choice, clicked))

    def _whole_move(self, pick: str) -> Move | None:
        number = _number(pick, "#move/")
        return (
            self._legal[number] if number is not None and 0 <= number < len(self._legal) else None
        )

    def _meaning(self, number: int, half: Half, pick: str) -> Meaning | None:
        for name in half.parameters:
            if (value := _number(pick, f"#value/{name}/")) is not None:
                return half.first_fitting([{name: value}])
        return half.first_fitting(self._meanings[number].get(pick, ()))

    def _narrowed(self, halves: dict[int, Half], pick: str) -> dict[int, Half]:
        if (number := _number(pick, "#action/")) is not None:
            return {number: halves[number]} if number in halves else {}
        if pick == "#enough":
            return {n: ended for n, half in halves.items() if (ended := half.enough())}
        meant = ((n, half, self._meaning(n, half, pick)) for n, half in halves.items())
        return {n: half.given(each) for n, half, each in meant if each and half.allows(each)}

    def _objection(self, choice: Choice, clicked: Sequence[str]) -> str:
        halves = choice.halves if choice.picks else self._every
        for pick in clicked:
            if (number := _number(pick, "#action/")) is not None and number in halves:
                return self._explainer.objection(number, {})
            meant = ((n, half, self._meaning(n, half, pick)) for n, half in halves.items())
            tried = sorted((n for n in meant if n[2]), key=lambda each: not each[1].moves)
            for number, half, meaning in tried[:1]:
                return self._explainer.objection(number, half.naming(meaning or {}))
        return self._words.tr("No move uses that just now.")

    def offer(self, choice: Choice) -> Json:
        """What may be clicked next, the buttons, and the actions that are wholly barred."""
        halves = choice.halves
        targets = {
            id_: meaning
            for number, half in halves.items()
            for id_, meanings in self._meanings[number].items()
            if (meaning := half.first_fitting(meanings)) and half.allows(meaning)
        }
        moves = [move for half in halves.values() for move in half.moves]
        prompt, is_growing = "", any(half.growing for half in halves.values())
        if len(moves) <= _FEW_MOVES and not is_growing:
            buttons = [*map(self._move_button, moves)]
        elif len(halves) > 1:
            buttons = [self._action_button(*each) for each in halves.items()]
        else:
            (half,) = halves.values()
            prompt, buttons = self._so_far(half, _ASKED), self._value_buttons(half, targets)
        barred = (n for n in self._every.items() if not (choice.picks or n[1].moves))
        return {
            "picks": choice.picks,
            "prompt": prompt,
            "targets": [*targets],
            "buttons": buttons,
            "barred": [(self._name(half), f"#action/{number}") for number, half in barred],
        }

    def _name(self, half: Half) -> str:
        return capitalised(self._words.name("action", half.action.name))

    def _move_button(self, move: Move) -> tuple[str, str]:
        return capitalised(self._words.move(self._state, move)), f"#move/{self._legal.index(move)}"

    def _action_button(self, number: int, half: Half) -> tuple[str, str]:
        if len(half.moves) == 1 and not half.growing:
            return self._move_button(half.moves[0])
        text = self._so_far(half, _LATER) if half.named else f"{self._name(half)} {_LATER}"
        return text, f"#action/{number}"

    def _value_buttons(self, half: Half, targets: dict[str, Meaning]) -> list[tuple[str, str]]:
        if not half.unsettled:
            return [*map(self._move_button, half.moves)]
        parameter = half.parameters[name := half.unsettled[0]]
        values = [each[0] for each in half.values[name]]
        if parameter.handful:
            values = [kind for kind in parameter.type.values if half.allows({name: kind})]
        if len(values) >= _MANY_VALUES and {n.get(name) for n in targets.values()} >= {*values}:
            values = []
        family, sign = parameter.type.family, "+ " * parameter.handful
        buttons = [(sign + self._words.value(family, n), f"#value/{name}/{n}") for n in values]
        return buttons + [(self._words.tr("No more"), "#enough")] * bool(half.enough())

    def _so_far(self, half: Half, blank: str) -> str:
        """The move in words, with a `blank` for the argument that is asked for."""
        texts = {}
        for name, parameter in half.parameters.items():
            mark = blank if [name] == half.unsettled[:1] else _LATER
            values = half.named.get(name) if name in half.unsettled else half.values[name][0]
            shown = Shown(
                parameter.type.family, "counts" if parameter.handful else "value", values or ()
            )
            text = self._words.shown(shown) if values else ""
            texts[name] = f"{text} + {mark}" if name in half.growing else text or mark
        return capitalised(self._words.action_with(half.action, texts))


def _settled(before: dict[int, Half], after: dict[int, Half]) -> Move | None:
    """The one move that is left, unless it has an argument that the person has not yet seen."""
    (number, half), *others = after.items()
    if others or len(half.moves) > 1:
        return None
    unnamed = [name for name in half.parameters if half.is_open(name)]
    was_shown = len(before) == 1 and not set(unnamed) & set(before[number].unsettled)
    return half.moves[0] if was_shown or not unnamed else None


def _number(pick: str, start: str) -> int | None:
    rest = pick.removeprefix(start)
    is_number = rest != pick and len(rest) < 20 and rest.removeprefix("-").isdecimal()
    return int(rest) if is_number else None
