"""The one change to the rules that a translation's slip makes. If two could be meant, none is."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import NamedTuple

from rulespec.diagnostics import Span
from rulespec.doubts.sentences import Cues
from rulespec.doubts.silences import rounded_otherwise
from rulespec.doubts.sites import Sites
from rulespec.doubts.writing import Writer
from rulespec.proofreading.findings import Finding
from rulespec.provenance import Quote
from rulespec.slips.slip import Slip
from rulespec.slips.statements import heading
from rulespec.slips.wording import written
from rulespec.syntax import nodes

_OPERATORS = {
    "at_least": ">=",
    "over": ">",
    "at_most": "<=",
    "under": "<",
    "exactly": "==",
    "": "==",
}
_NEGATIONS = {">=": "<", ">": "<=", "<=": ">", "<": ">=", "==": "!="}
_ONWARD, _BACK = {"left", "clockwise", "next"}, {"right", "anticlockwise", "previous"}
_BANS = {"not", "forbidden"}


class Change(NamedTuple):
    span: Span
    text: str
    write: Callable[[Writer], None]


def _value(node: nodes.Expr, new: str) -> Change:
    write = partial(Writer.value, node=node, new=new)
    return Change(node.span, f"`{new}` for `{written(node)}`", write)


def _slipped(slip: Slip) -> Change:
    return Change(slip.span, slip.change, partial(Writer.slip, slip=slip))


def _figures(declared: nodes.Declaration) -> Sequence[nodes.Node]:
    """Where it has numbers outside any statement."""
    if isinstance(declared, nodes.Variable):
        return [declared.value]
    if isinstance(declared, nodes.Family):
        return [each.copies for each in declared.members if each.copies]
    is_action = isinstance(declared, nodes.Rule) and declared.keyword == "action"
    return getattr(declared, "parameters", ()) if is_action else ()


class Changes:
    """Among the lines whose nearest quote is one of `quotes`. `cues` are the original's."""

    def __init__(self, sites: Sites, finding: Finding, cues: Cues, quotes: Sequence[Quote]) -> None:
        self._sites, self._finding, self._cues, self._quotes = sites, finding, cues, quotes
        marks = finding.original_mark, finding.translation_mark
        self._old, self._new = (each.sense if each else "" for each in marks)
        self._senses = {self._old, self._new}
        self._slips = [each for each in sites.slips if self._holds(each.span)]
        self._values = [(line, n) for _, line, n in sites.values() if self._holds(n.span)]
        starts = {(each.part.span.file, each.part.span.line) for each in quotes}
        self._quoted = [
            (owner, line)
            for owner, line in sites.lines
            if isinstance(line, nodes.Statement) and (line.span.file, line.span.line) in starts
            if line.span.column == len(line.span.line_text) - len(line.span.line_text.lstrip()) + 1
        ]
        # Where a quote has several sentences, what is under it may encode another of them.
        self._is_alone = all(len(sites.sentences.behind(n.part.span)) == 1 for n in quotes)

    def only_one(self) -> Change | None:
        finders: dict[str, Callable[[], Iterator[Change]]] = {
            "number": self._number,
            "dropped": self._dropped,
            "negation": self._negation,
            "may_must": self._may_must,
            "limit": self._limit,
            "who": self._who,
            "win_lose": self._opposite,
            "opposite": self._opposite,
            "to_by": self._to_by,
            "before_after": partial(self._of_kind, "order"),
            "any_each": partial(self._calls, "any", "all"),
            "only": self._only,
        }
        found = [*finders[kind]()] if (kind := self._finding.kind) in finders else []
        return found[0] if len(found) == 1 else None

    def _holds(self, span: Span) -> bool:
        return self._sites.sentences.quote_at(span) in self._quotes

    def _of_kind(self, kind: str) -> Iterator[Change]:
        if self._old and self._new:
            yield from (_slipped(each) for each in self._slips if each.kind == kind)

    def _calls(self, *pair: str) -> Iterator[Change]:
        for _, node in self._values if self._old and self._new else ():
            if isinstance(node, nodes.Call) and (name := node.callee.name) in pair:
                other = replace(node.callee, name=pair[1 - pair.index(name)])
                yield _value(node, written(replace(node, callee=other)))

    def _number(self) -> Iterator[Change]:
        """Only a number that the quoted sentences have once."""
        old, new = self._finding.original_mark, self._finding.translation_mark
        if not (old and new and old.value.isdecimal() and new.value.isdecimal()):
            return
        sites, number = self._sites, int(old.value)
        for quote in self._quotes:
            if sum(n.numbers.count(number) for n in sites.sentences.behind(quote.part.span)) != 1:
                return
        parts = [node for _, node in self._values]
        for each in nodes.with_actions(sites.rules.declarations):
            parts += nodes.walk(_figures(each)) if self._holds(each.span) else ()
        for node in parts:
            if isinstance(node, nodes.Number | nodes.Name) and sites.number(node) == number:
                yield _value(node, new.value)

    def _requirement(self) -> Iterator[Change]:
        """A `require` that is all of what the sentence says."""
        lines: list[nodes.Node] = [line for _, line in self._quoted]
        lines = lines or [n for _, n in self._sites.lines if self._holds(n.span)]
        if self._is_alone and len(lines) == 1 and isinstance(line := lines[0], nodes.Require):
            write = partial(Writer.waive, test=line.condition)
            yield Change(line.span, f"`{heading(line)}` dropped", write)

    def _action(self) -> Iterator[Change]:
        """One that the sentence is the quote of, taken away."""
        quoting = {each.part.name for each in self._quotes if each.part.kind == "action"}
        for each in self._slips if self._is_alone else ():
            if isinstance(each.edits[0].new, nodes.Require) and each.owner.name in quoting:
                yield _slipped(each)

    def _dropped(self) -> Iterator[Change]:
        ranking = self._sites.ranking
        if ranking and self._holds(ranking.span):
            if len(ranking.keys) == 2 and "second_tie" in self._cues.doubts:
                keys = (n for n in self._slips if n.kind == "ranking" and not n.after)
                yield from map(_slipped, keys)
            return
        for _, line in self._quoted if self._is_alone else ():
            if isinstance(line, nodes.Require):
                yield from self._requirement()
            elif not isinstance(line, nodes.Let):
                write = partial(Writer.drop, node=line)
                yield Change(line.span, f"`{heading(line)}` dropped", write)

    def _negation(self) -> Iterator[Change]:
        if self._old in _BANS and self._new not in _BANS:
            yield from self._requirement() if self._old == "forbidden" else ()
        elif self._old == "may" and self._new == "forbidden" and "hidden" not in self._cues.senses:
            yield from self._action()

    def _only(self) -> Iterator[Change]:
        yield from self._requirement() if not self._new else ()

    def _may_must(self) -> Iterator[Change]:
        if self._senses != {"may", "must"}:
            return
        is_forced = self._new == "must"
        asks = [
            (each, edit.new)
            for each in self._slips
            for edit in each.edits
            if isinstance(edit.new, nodes.Ask) and edit.how == "replace"
        ]
        if asks:
            yield from (_slipped(each) for each, new in asks if new.may_decline != is_forced)
        elif not is_forced:
            yield from self._requirement()
        elif "hidden" in self._cues.senses:
            # Who must hide a thing loses the move that shows it.
            lines = (line for _, line in self._sites.lines if self._holds(line.span))
            yield from self._action() if any(isinstance(n, nodes.Reveal) for n in lines) else ()

    def _limit(self) -> Iterator[Change]:
        if not self._senses <= _OPERATORS.keys():
            return
        old, new = _OPERATORS[self._old], _OPERATORS[self._new]
        tests = (node for _, node in self._values if isinstance(node, nodes.Comparison))
        for node in tests if old != new else ():
            is_it = node.ops in ((old,), (_NEGATIONS[old],))
            if is_it and self._sites.number(node.operands[1]) in self._cues.numbers:
                op = new if node.ops == (old,) else _NEGATIONS[new]
                yield _value(node, written(replace(node, ops=(op,))))

    def _who(self) -> Iterator[Change]:
        if self._senses & _ONWARD and self._senses & _BACK:
            yield from self._calls("next", "previous")
            return
        if self._old not in ("", "you", "active") or self._new not in ("next", "previous"):
            return
        rules = self._sites.rules
        players = [n for _, n in self._values if isinstance(n, nodes.Name) and rules.is_player(n)]
        if players:
            yield from (_value(each, f"{self._new}({each.name})") for each in players)
        elif "first" in self._cues.senses:
            yield from self._turn_passed()

    def _turn_passed(self) -> Iterator[Change]:
        """An action that never passes the turn leaves its player to go first again."""
        rules = self._sites.rules
        phases = (each for each in rules.declarations if isinstance(each, nodes.Phase))
        turns = [(n.actor.name, n.actions) for n in phases if isinstance(n.actor, nodes.Name)]
        for (turn, actions), (owner, line) in product(turns, self._quoted):
            body = next((each.body for each in actions if each is owner), ())
            is_last = bool(body) and body[-1] is line
            if is_last and all(turn not in rules.footprint(each).writes for each in body):
                new = f"{turn} = {self._new}({turn})"
                yield Change(line.span, f"`{new}` added", partial(Writer.after, node=line, new=new))

    def _opposite(self) -> Iterator[Change]:
        ranking = self._sites.ranking
        # Among three or more, "the highest loses" does not say who wins.
        is_duel = self._senses == {"win", "lose"} and self._sites.game.players == 2
        if ranking and self._holds(ranking.span) and (self._senses == {"high", "low"} or is_duel):
            for key in ranking.keys[1:] if self._cues.settles("tie") else ranking.keys[:1]:
                yield _value(key.value, written(nodes.Unary(key.span, "-", key.value)))
        elif self._senses == {"high", "low"}:
            yield from (*self._calls("highest", "lowest"), *self._calls("max", "min"))
        elif self._senses == {"clockwise", "anticlockwise"}:
            yield from self._calls("next", "previous")
        elif self._senses == {"gain", "loss"}:
            yield from self._assigned(*(("+=", "-=") if self._old == "gain" else ("-=", "+=")))
        elif self._senses == {"round_up", "round_down"}:
            for _, node in self._values:
                if (other := rounded_otherwise(node)) and isinstance(node, nodes.Expr):
                    yield _value(node, other[1])

    def _to_by(self) -> Iterator[Change]:
        if (self._old, self._new) == ("by", "to"):
            yield from (*self._assigned("+=", "="), *self._assigned("-=", "="))

    def _assigned(self, old: str, new: str) -> Iterator[Change]:
        for _, line in self._sites.lines:
            if isinstance(line, nodes.Assign) and line.op == old and self._holds(line.span):
                text = f"{written(line.target)} {new} {written(line.value)}"
                write = partial(Writer.instead, node=line, new=[text])
                yield Change(line.span, f"`{text}` for `{heading(line)}`", write)
