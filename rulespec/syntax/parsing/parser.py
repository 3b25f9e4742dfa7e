"""Parsing a file into declarations.

The parser is recursive descent over a tree of lines, because every keyword may also be a name:
what a word means depends on what follows it, and an error can name what was expected.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rulespec import limits
from rulespec.diagnostics import Diagnostic, InputError, Problems, Span, clash, error, suggest
from rulespec.syntax import files, nodes
from rulespec.syntax.lexer import Line, read_lines
from rulespec.syntax.parsing import (
    boards,
    components,
    display,
    hints,
    kinds,
    questions,
    results,
    rulebooks,
)
from rulespec.syntax.parsing.cursor import Cursor, Head, each_line
from rulespec.syntax.parsing.expressions import after, expression, optional
from rulespec.syntax.parsing.notes import closing_value, split_context, split_notes, trailing_notes
from rulespec.syntax.parsing.parameters import choice, parameter
from rulespec.syntax.parsing.slips import slips
from rulespec.syntax.parsing.statements import block

LANGUAGE_VERSION = 1
_UNNAMED = ("ranking", "side", "everybody", "players", "game", "labels")
# What follows these keywords is not a name of their own, so their parsers read it.
_NAMED_LATER = ("rulespec", "include", "conserve", "picture", "rulebook")
VERBS = ("replace", "add", "remove", "set", "read", "with")
_NEVER_PATCHED = ("rulespec", "include", "variant", "rulebook")


class PartlyParsed(InputError):
    """Mistakes of syntax, with the declarations that have none and the lines of the others."""

    declarations: Sequence[nodes.Declaration] = ()
    unparsed: Sequence[Span] = ()


class Parsed(NamedTuple):
    declarations: Sequence[nodes.Declaration] = ()
    warnings: Sequence[Diagnostic] = ()
    errors: Sequence[Diagnostic] = ()
    unparsed: Sequence[Span] = ()


def parse_text(
    text: str,
    path: Path,
    warnings: list[Diagnostic],
    parse: Callable[[str, str], Iterable[Parsed]] | None = None,
) -> list[nodes.Declaration]:
    """The declarations in `text`, with those of included files in place. Each is read once.

    `parse` stands in for `parse_file`, so that an editor can keep what has not changed.
    """
    seen = {path.resolve()}
    problems = Problems()
    unparsed: list[Span] = []

    def expand(text: str, path: Path) -> list[nodes.Declaration]:
        found: list[nodes.Declaration] = []
        for parsed in (parse or parse_file)(text, str(path)):
            warnings.extend(parsed.warnings)
            unparsed.extend(parsed.unparsed)
            if parsed.errors:
                problems.add(InputError(*parsed.errors))
            for declared in parsed.declarations:
                with problems:
                    found += include(declared) if declared.keyword == "include" else [declared]
                    continue
                unparsed.append(declared.span)
        return found

    def include(declared: nodes.Declaration) -> list[nodes.Declaration]:
        assert isinstance(declared, nodes.Header)
        included = files.beside(declared.name, declared.span)
        if included.resolve() in seen:
            return []
        seen.add(included.resolve())
        limits.enforce(len(seen), limits.FILES, "files in one spec", declared.span)
        text = files.read_text(included, declared.span, declared.encoding, warnings)
        return expand(text, included)

    with limits.compiling():
        declarations = expand(files.normalise(text), path)
    if problems.found:
        partly = PartlyParsed(*problems.gathered().diagnostics)
        partly.declarations, partly.unparsed = declarations, unparsed
        raise partly
    return declarations


def parse_file(text: str, file: str, first_line: int = 1) -> Iterator[Parsed]:
    """Each block at the margin in turn. An `include` is not followed."""
    problems, unread = Problems(), list[Span]()
    lines = read_lines(text, file, problems, unread, first_line)
    yield Parsed(errors=[*problems.found], unparsed=unread)
    for line in lines:
        try:
            yield Parsed(kinds.hoisted(_whole_declaration(line)), slips(line))
        except InputError as problem:
            starts = [each.start for each in line.walk()]
            yield Parsed(_without_bad_actions(line), (), problem.diagnostics, starts)


def _without_bad_actions(line: Line) -> list[nodes.Phase]:
    """What is left of a phase. Most of a spec's lines can be in just one."""
    parts = []
    for child in filter(_starts_action, line.children):
        with suppress(InputError):
            parts.append(_whole_declaration(Line(line.tokens, [child])))
    phases = [each for each in parts if isinstance(each, nodes.Phase)]
    actions = {action.name: action for each in phases for action in each.actions}
    return [replace(first, actions=tuple(actions.values())) for first in phases[:1]]


def _whole_declaration(line: Line) -> nodes.Declaration:
    with limits.nesting(line.start):
        declared = _declaration(Cursor(line))
    if nodes.depth(declared) > limits.NESTING:
        raise limits.too_deep(declared.span)
    return replace(declared, quotes=tuple(rulebooks.quotes(line)))


def _declaration(cursor: Cursor) -> nodes.Declaration:
    word = cursor.peek()
    if _at_action(cursor):
        cause = "an action belongs to a phase"
        raise error("syntax", word.span, cause, "indent it under `phase NAME by PLAYER:`")
    if word.text not in _DECLARATIONS:
        hint = hints.DECLARATIONS.get(word.text) or suggest(word.text, _DECLARATIONS)
        raise cursor.unexpected("a declaration", hint)
    head = _head(cursor, *_UNNAMED, *_NAMED_LATER)
    return kinds.with_this(_DECLARATIONS[word.text](cursor, head))


def _head(cursor: Cursor, *unnamed: str) -> Head:
    """The keyword, and the name after it unless the keyword is one of `unnamed`."""
    _, keyword, span = cursor.advance()
    if keyword == "everybody":
        cursor.expect("loses")
    if keyword in unnamed:
        return Head(span, keyword, "")
    is_check = keyword in ("known", "witness")
    named = cursor.dotted_name if keyword in ("rule", "define") else cursor.name
    first = named("a check" if is_check else "a name")
    subject = f":{cursor.name().name}" if is_check and cursor.accept(":") else ""
    return Head(cursor.since(first.span), keyword, first.name + subject)


def _version(cursor: Cursor, head: Head) -> nodes.Declaration:
    span = cursor.peek().span
    if (version := cursor.number()) != LANGUAGE_VERSION:
        cause = f"this rulespec reads version {LANGUAGE_VERSION} of the language, not {version}"
        raise error("version", span, cause, "upgrade rulespec, or write `rulespec 1`")
    return nodes.Header(span, head.keyword, "", notes=trailing_notes(cursor))


def _quoted(cursor: Cursor, head: Head) -> nodes.Declaration:
    span = cursor.peek().span
    text = cursor.string()
    name = text if head.keyword == "include" else ""
    encoding = cursor.string() if head.keyword == "include" and cursor.accept("encoding") else None
    return nodes.Header(span, head.keyword, name, text, encoding, notes=trailing_notes(cursor))


def _conserve(cursor: Cursor, head: Head) -> nodes.Declaration:
    pieces = cursor.name("a type of piece")
    return nodes.Header(pieces.span, head.keyword, pieces.name, notes=trailing_notes(cursor))


def _family(cursor: Cursor, head: Head) -> nodes.Declaration:
    return components.family(cursor, head, _declaration)


def _define(cursor: Cursor, head: Head) -> nodes.Declaration:
    parameters = cursor.bracketed(parameter)
    cursor.expect("=")
    value, notes = closing_value(cursor)
    return nodes.Define(*head, parameters, value, notes=notes)


def _at_action(cursor: Cursor) -> bool:
    return cursor.peek(cursor.at("unseen")).text == "action"


def _action(cursor: Cursor, *, patch: bool = False) -> nodes.Rule:
    unseen = bool(cursor.accept("unseen"))
    return replace(_rule(cursor, _head(cursor), patch=patch), unseen=unseen)


def _rule(cursor: Cursor, head: Head, *, patch: bool = False) -> nodes.Rule:
    parameters = cursor.bracketed(choice if head.keyword == "action" else parameter)
    phase = cursor.name("a phase") if patch and cursor.accept("in") else None
    depth = None
    if head.keyword == "rule" and cursor.accept(","):
        depth = after(cursor, "at", "most")
        cursor.expect("deep")
    notes, lines = split_notes(cursor.block())
    return nodes.Rule(*head, parameters, block(lines), phase, depth=depth, notes=notes)


def _phase(cursor: Cursor, head: Head) -> nodes.Declaration:
    if not cursor.accept("by"):
        notes, lines = split_notes(cursor.block())
        if action := next((line for line in lines if _starts_action(line)), None):
            cause = f"nobody is named to act in `{head.name}`"
            hint = f"write `phase {head.name} by PLAYER:`"
            raise error("syntax", action.start, cause, hint)
        return nodes.Phase(*head, None, False, (), block(lines), notes=notes)
    # A variable called `all` may begin `all if test else other`.
    names_seat = cursor.peek(1).kind == "name" and cursor.peek(2).text in (":", "if")
    names_seat = names_seat and cursor.peek(1).text != "if"
    at_once = names_seat and cursor.accept("all")
    each = at_once or (names_seat and cursor.accept("each"))
    actor = cursor.name() if each else expression(cursor)
    if each and not at_once and cursor.at("if"):
        raise cursor.unexpected("`:`", "only `by all` takes a test")
    test = optional(cursor, "if") if at_once else None
    notes, lines = split_notes(cursor.block())
    actions: dict[str, nodes.Rule] = {}
    then: nodes.Block = ()
    problems = Problems()
    for line in lines:
        with problems:
            cursor = Cursor(line, None if _starts_action(line) else hints.IN_A_PHASE)
            if not _at_action(cursor):
                cursor.one_of("action", *(["then"] if each and not then else []))
                then = block(cursor.block())
                continue
            rule = _action(cursor)
            if actions.setdefault(rule.name, rule) is not rule:
                raise clash(f"the action `{rule.name}`", rule.span, actions[rule.name].span)
    problems.raise_any()
    if each:
        head.require_some(then, "`then:` block", "add one, to run when everybody has chosen")
    return nodes.Phase(
        *head, actor, each, tuple(actions.values()), then, at_once, test, notes=notes
    )


def _starts_action(line: Line) -> bool:
    cursor = Cursor(line)
    cursor.accept("unseen")
    return cursor.at("action") and cursor.peek(1).kind == "name"


def _variant(cursor: Cursor, head: Head) -> nodes.Declaration:
    text = cursor.string("what the variant does")
    notes, lines = split_notes(cursor.block())
    context, lines = split_context(lines, head.span, "set", "read", "with")
    edits = tuple(each for edit in each_line(lines, _edit) for each in kinds.with_implied(edit))
    return nodes.Variant(*head, text, context, edits, notes=notes)


def _edit(cursor: Cursor) -> nodes.Edit:
    if cursor.peek().text not in VERBS:
        if cursor.peek(1).text in ("=", "."):
            raise cursor.unexpected("a change", "put `set` before it")
        if _at_action(cursor) or cursor.peek().text in _DECLARATIONS:
            raise cursor.unexpected("a change", "put `replace` or `add` before it")
    verb = cursor.one_of(*VERBS)
    word = cursor.peek()
    patchable = ["action", *(other for other in _DECLARATIONS if other not in _NEVER_PATCHED)]
    if verb != "replace" and components.changes_a_kind(cursor, verb):
        kind = components.changed_kind(cursor, verb, _declaration)
        return nodes.Edit(kind.span, verb, kind)
    if word.text not in patchable and not _at_action(cursor):
        is_kind = word.kind == "number" or word.text == "(" or cursor.peek(1).text in ("(", "")
        hint = hints.A_KIND if is_kind else suggest(word.text, patchable)
        raise cursor.unexpected(f"what to {verb}", hint)
    declaration: nodes.Declaration
    if verb != "remove" and _at_action(cursor):
        declaration = _action(cursor, patch=True)
    elif verb != "remove":
        declaration = _declaration(cursor)
    elif _at_action(cursor):
        cursor.accept("unseen")
        head, phase = _head(cursor), cursor.name("a phase") if cursor.accept("in") else None
        declaration = nodes.Rule(*head, (), (), phase)
    else:
        declaration = nodes.Declaration(*_head(cursor, *_UNNAMED))
    return nodes.Edit(declaration.span, verb, declaration)


_DECLARATIONS: dict[str, Callable[[Cursor, Head], nodes.Declaration]] = {
    "game": _quoted,
    "players": components.players,
    "enum": _family,
    "pieces": _family,
    "zone": components.zone,
    "var": components.variable,
    "option": components.variable,
    "define": _define,
    "rule": _rule,
    "phase": _phase,
    "ranking": results.ranking,
    "side": results.side,
    "everybody": results.loss,
    "conserve": _conserve,
    "invariant": questions.condition,
    "ambiguity": questions.ambiguity,
    "variant": _variant,
    "case": questions.case,
    "rulespec": _version,
    "include": _quoted,
    "board": boards.board,
    "links": boards.links,
    "regions": components.regions,
    "subset": components.subset,
    "type": components.alias,
    "table": components.variable,
    "terminates": questions.condition,
    "metric": questions.metric,
    "edge": questions.edge,
    "secret": questions.secret,
    "possible": questions.possible,
    "strategy": questions.strategy,
    "known": questions.known,
    "witness": questions.witness,
    "measure": questions.measure,
    "position": questions.position,
    "picture": display.picture,
    "labels": display.labels,
    "rulebook": rulebooks.rulebook,
    "ruling": rulebooks.ruling,
}
DECLARATION_WORDS = tuple(_DECLARATIONS)
