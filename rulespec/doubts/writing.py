"""Rewriting lines of a spec so that they test an ambiguity. The author's own text is kept."""

import re
from collections.abc import Sequence
from contextlib import suppress

from rulespec.amendments import Rewrite
from rulespec.diagnostics import InputError, Span
from rulespec.slips import wording
from rulespec.slips.slip import Slip, truth
from rulespec.spec import Spec
from rulespec.syntax import nodes
from rulespec.syntax.parsing.expressions import parse_fragment
from rulespec.syntax.tokens import scan

_STEP = "    "
_LONGEST_EXPRESSION = 40
_ASSIGNED = re.compile(r"(^\s*|[^=<>!]=\s*)$")
_GOES_ON = re.compile(r"[)\]]|(else|elif|otherwise)\b")


class Unwritable(Exception):
    """The change has no form that a test of an ambiguity can choose."""


class Writer:
    """Gathers `rewrites`. The rules stay as they are if `kept` holds, and change if `other`."""

    def __init__(self, spec: Spec, name: str, readings: Sequence[str]) -> None:
        self._spec = spec
        self.kept, self.other = (f"{name} == {each}" for each in readings)
        self.rewrites: list[Rewrite] = []

    def value(self, node: nodes.Expr, new: str) -> None:
        old, before, after = self._extent(node)
        text = f"{wording.written(node, 2)} if {self.kept} else {new}"
        is_alone = _ASSIGNED.search(before) and not after.partition("#")[0].strip()
        self._add(node.span, old, [before + (text if is_alone else f"({text})") + after])

    def waive(self, test: nodes.Expr) -> None:
        old, before, after = self._extent(test)
        text = f"{wording.written(test, 2)} or {self.other}"
        is_alone = re.search(r"\b(if|require) $", before)
        self._add(test.span, old, [before + (text if is_alone else f"({text})") + after])

    def add_key(self, last: nodes.Key, new: str, also: str = "") -> None:
        old, before, after = self._extent(last.value)
        text = f"{wording.written(last.value, 0)}, ({new} if {self._other_and(also)} else 0)"
        self._add(last.value.span, old, [before + text + after])

    def drop(self, node: nodes.Statement) -> None:
        self.instead(node, [])

    def instead(self, node: nodes.Statement, new: Sequence[str]) -> None:
        lines = [f"if {self.kept}:", *_indented(self.lines(node))]
        self._statement(node, lines + ["else:", *_indented(new)] * bool(new))

    def before(self, node: nodes.Statement, new: Sequence[str], also: str = "") -> None:
        self._statement(node, [f"if {self._other_and(also)}:", *_indented(new), *self.lines(node)])

    def after(self, node: nodes.Statement, new: str) -> None:
        self._statement(node, [*self.lines(node), f"if {self.other}:", _STEP + new])

    def slip(self, slip: Slip) -> None:
        for node, how, new in slip.edits:
            if isinstance(node, nodes.Expr) and isinstance(new, nodes.Expr):
                if new == truth(node.span, True):
                    self.waive(node)
                else:
                    self.value(node, wording.written(new, 1))
            elif not isinstance(node, nodes.Statement) or not isinstance(new, nodes.Statement):
                raise Unwritable
            elif how == "drop":
                self.drop(node)
            elif isinstance(new, nodes.Require):
                self._statement(node, [f"require {self.kept}", *self.lines(node)])
            elif how == "before" and slip.kind == "order":
                self.before(node, self.lines(new))
            elif isinstance(new, nodes.Ask) and how == "replace":
                self.instead(node, self._asked_otherwise(node, new))
            elif isinstance(new, nodes.Assign | nodes.Draw) and how == "replace":
                self.instead(node, [slip.after])
            else:
                raise Unwritable

    def lines(self, node: nodes.Statement) -> list[str]:
        """With all that stands under it, moved to the margin."""
        (first, *rest), column = self._old(node), node.span.column - 1
        return [first[column:], *(each[len(_margin(first)) :] for each in rest)]

    def _other_and(self, test: str) -> str:
        return f"{self.other} and {test}" if test else self.other

    def _asked_otherwise(self, node: nodes.Statement, new: nodes.Ask) -> list[str]:
        first, *rest = self.lines(node)
        ending = " or decline:" if new.may_decline else " if able:"
        head, found = re.subn(r"( or decline| if able)?:(?=\s*(#.*)?$)", ending, first, count=1)
        if not found or (new.otherwise and not new.may_decline):
            raise Unwritable
        return [head, *rest]

    def _old(self, node: nodes.Statement) -> list[str]:
        lines, start = self._spec.lines(node.span.file), node.span.line - 1
        margin = len(_margin(lines[start]))
        is_inline = margin < node.span.column - 1
        last = max(each.span.line for each in nodes.walk([node]))
        for number in range(last, len(lines)):
            if not (text := lines[number].strip()) or text.startswith("#"):
                continue
            depth = len(_margin(lines[number]))
            goes_on = depth == margin and not is_inline and _GOES_ON.match(text)
            if depth <= margin and not goes_on:
                break
            last = number + 1
        return lines[start:last]

    def _statement(self, node: nodes.Statement, new: Sequence[str]) -> None:
        """One that follows a colon gets a line of its own."""
        old = self._old(node)
        margin, head = _margin(old[0]), old[0][: node.span.column - 1].rstrip()
        lines = _indented(new, margin + _STEP * bool(head))
        self._add(node.span, old, [head] * bool(head) + lines)

    def _extent(self, node: nodes.Expr) -> tuple[list[str], str, str]:
        """Its lines, and what stands before and after it. A span ends with its first line."""
        span, lines = node.span, self._spec.lines(node.span.file)
        text, start = "", span.column - 1
        for number in range(span.line, min(span.line + _LONGEST_EXPRESSION, len(lines) + 1)):
            line = lines[number - 1]
            for token in scan(Span(span.file, number, start + 1, len(line) - start, line)):
                end = token.span.column - 1 + token.span.length
                text, start = text + line[start:end], end
                if number == span.line and end < span.column - 1 + span.length:
                    continue
                with suppress(InputError):
                    if parse_fragment(Span(span.file, 1, 1, len(text), text)) == node:
                        old = lines[span.line - 1 : number]
                        return old, old[0][: span.column - 1], line[end:]
            text, start = f"{text} ", 0
        raise Unwritable

    def _add(self, span: Span, old: Sequence[str], new: Sequence[str]) -> None:
        self.rewrites.append(Rewrite(span.file, span.line, tuple(old), tuple(new)))


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _indented(lines: Sequence[str], margin: str = _STEP) -> list[str]:
    return [margin + each if each else each for each in lines]
