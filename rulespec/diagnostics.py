"""Mistakes in what a user gave us, as data: a place, a cause and a hint."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MOST_CHOICES_LISTED = 12
_MOST_ERRORS = 30
_LONGEST_COMPARED = 200


@dataclass(frozen=True)
class Span:
    """A stretch of one line. A flag has a `file`, such as `--set x=1`, and line 0.

    In a workbook, the line is a row, and `cell` says which sheet, row and column.
    """

    file: str
    line: int = 0
    column: int = 0
    length: int = 0
    line_text: str = field(default="", compare=False, repr=False)
    cell: str = field(default="", repr=False)

    def __str__(self) -> str:
        if self.cell:
            return f"{self.file}, {self.cell}"
        return f"{self.file}:{self.line}:{self.column}" if self.line else self.file

    @property
    def text(self) -> str:
        return self.line_text[self.column - 1 : self.column - 1 + self.length]

    def through(self, last: "Span") -> "Span":
        """From here to the end of `last`, or of this line if `last` is on a later one."""
        same_line = last.line == self.line
        end = last.column + last.length if same_line else len(self.line_text.rstrip()) + 1
        return Span(self.file, self.line, self.column, end - self.column, self.line_text, self.cell)


@dataclass(frozen=True)
class Diagnostic:
    code: str
    span: Span
    cause: str
    hint: str = ""
    related: tuple[tuple[Span, str], ...] = ()
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        lines = [f"{self.span}: {self.cause}"]
        lines += [f"{span}: {remark}" for span, remark in self.related]
        return "\n".join([*lines, f"hint: {self.hint}"] if self.hint else lines)


class InputError(Exception):
    """A spec, table, flag or replay is wrong. Never raised for a bug of ours."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = tuple(dict.fromkeys(diagnostics))

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class Problems:
    """`with problems:` notes an `InputError` and goes on, so that one run reports several."""

    def __init__(self) -> None:
        self.found: dict[Diagnostic, None] = {}

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, raised: BaseException | None, trace: object) -> bool:
        if not isinstance(raised, InputError):
            return False
        self.add(raised)
        return True

    def add(self, problem: InputError) -> None:
        self.found |= dict.fromkeys(problem.diagnostics)
        # Past this many, later errors are mostly echoes, and finding hints for them is slow.
        if len(self.found) >= _MOST_ERRORS:
            self.raise_any()

    def raise_any(self) -> None:
        if self.found:
            raise self.gathered()

    def gathered(self) -> InputError:
        return InputError(*sorted(self.found, key=lambda d: (d.span.file, d.span.line)))


def each_of(items: Iterable[T], attempt: Callable[[T], R]) -> tuple[R, ...]:
    """`attempt` on every item. The errors of them all are raised together."""
    problems, results = Problems(), []
    for item in items:
        with problems:
            results.append(attempt(item))
    problems.raise_any()
    return tuple(results)


def error(
    code: str, span: Span, cause: str, hint: str = "", *related: tuple[Span, str]
) -> InputError:
    return InputError(Diagnostic(code, span, cause, hint, related))


def warning(code: str, span: Span, cause: str, hint: str, *related: tuple[Span, str]) -> Diagnostic:
    return Diagnostic(code, span, cause, hint, related, "warning")


def did_you_mean(name: str, choices: Iterable[str], closeness: float = 0.6) -> str:
    """Empty if none of `choices` is close."""
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(name[:_LONGEST_COMPARED].casefold(), by_folded, 1, closeness)
    return f"did you mean `{by_folded[close[0]]}`?" if close else ""


def suggest(
    name: str, choices: Iterable[str], *, otherwise: str = "", closeness: float = 0.6
) -> str:
    """A hint for a name that is not among `choices`."""
    by_folded = {choice.casefold(): choice for choice in choices}
    if hint := did_you_mean(name, by_folded.values(), closeness) or otherwise:
        return hint
    if not by_folded:
        return "there are none to choose from"
    listed = list(by_folded.values())
    more = ", ..." if len(listed) > _MOST_CHOICES_LISTED else ""
    return f"choose from {', '.join(listed[:_MOST_CHOICES_LISTED])}{more}"


def unknown(what: str, name: str, span: Span, choices: Iterable[str]) -> InputError:
    return error("unknown-name", span, f"there is no {what} `{name}`", suggest(name, choices))


def find(what: str, name: str, span: Span, among: Mapping[str, T]) -> T:
    if name not in among:
        raise unknown(what, name, span, among)
    return among[name]


def clash(what: str, span: Span, earlier: Span) -> InputError:
    cause, hint = f"{what} is declared twice", "rename or remove one of them"
    return error("duplicate", span, cause, hint, (earlier, "the other is here"))


def conflict(what: str, span: Span, earlier: Span) -> InputError:
    cause = f"two patches change {what} in different ways"
    hint = "use one of them, or make them agree"
    return error("conflict", span, cause, hint, (earlier, "the other is here"))
