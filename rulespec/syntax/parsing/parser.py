"""Parsing a file into declarations.

The parser is recursive descent over a tree of lines, because every keyword may also be a name:
what a word means depends on what follows it, and an error can name what was expected.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rulespec import limits
from rulespec.diagnostics import (
    Diagnostic,
    InputError,
    Problems,
    Span,
    clash,
    each_of,
    error,
    suggest,
    warning,
)
from rulespec.syntax import files, nodes
from rulespec.syntax.lexer import Line, read_lines
from rulespec.syntax.parsing import components, display, hints, questions
from rulespec.syntax.parsing.cursor import Cursor
from rulespec.syntax.parsing.expressions import expression, listed
from rulespec.syntax.parsing.notes import (
    closing_value,
    lost_notes,
    require_some,
    split_context,
    split_notes,
    trailing_notes,
)
from rulespec.syntax.parsing.statements import block

LANGUAGE_VERSION = 1
_UNNAMED = ("ranking", "players", "game", "labels")
_VERBS = ("replace", "add", "remove", "set", "read", "with")
_NEVER_PATCHED = ("rulespec", "include", "variant")


class PartlyParsed(InputError):
    """Mistakes of syntax, with the declarations that have none and the lines of the others."""

    declarations: Sequence[nodes.Declaration] = ()
    unparsed: Sequence[Span] = ()


def parse_file(
    path: Path, asked_at: Span | None = None, warnings: list[Diagnostic] | None = None
) -> list[nodes.Declaration]:
    return parse_text(files.read_text(path, asked_at, warnings=warnings), path, warnings)


def parse_text(
    text: str, path: Path, warnings: list[Diagnostic] | None = None
) -> list[nodes.Declaration]:
    """The declarations in `text`, with those of included files in place. Each is read once."""
    seen = {path.resolve()}
    problems = Problems()
    unparsed: list[Span] = []

    def expand(text: str, path: Path) -> list[nodes.Declaration]:
        found: list[nodes.Declaration] = []
        for line in read_lines(text, str(path), problems, unparsed):
            with problems:
                declared = _whole_declaration(line)
                if warnings is not None:
                    warnings.extend([*lost_notes(line), *questions.late_givens(line)])
                    warnings.extend(_thousands(line))
                found += include(declared) if declared.keyword == "include" else [declared]
                continue
            found += _without_bad_actions(line)
            unparsed.extend(line.starts())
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


def _thousands(line: Line) -> Iterator[Diagnostic]:
    """In a list, `1,000` is two numbers."""
    for before, comma, after in zip(line.tokens, line.tokens[1:], line.tokens[2:], strict=False):
        is_joined = comma.text == "," and after.span.column == comma.span.column + 1
        if is_joined and before.kind == "number" and re.fullmatch("0[0-9]{2}", after.text):
            cause = f"`{before.text},{after.text}` is read as two numbers"
            hint = "write one number without a comma, or two with a space after it"
            yield warning("syntax", after.span, cause, hint)
    for child in line.children:
        yield from _thousands(child)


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
    try:
        declared = _declaration(Cursor(line))
    except RecursionError:
        raise limits.too_deep(line.tokens[0].span) from None
    if nodes.depth(declared) > limits.NESTING:
        raise limits.too_deep(declared.span)
    return declared


def _declaration(cursor: Cursor) -> nodes.Declaration:
    word = cursor.peek()
    if word.text == "action":
        cause = "an action belongs to a phase"
        raise error("syntax", word.span, cause, "indent it under `phase NAME by PLAYER:`")
    if word.text not in _DECLARATIONS:
        hint = hints.DECLARATIONS.get(word.text) or suggest(word.text, _DECLARATIONS)
        raise cursor.unexpected("a declaration", hint)
    return _DECLARATIONS[word.text](cursor, cursor.advance().text)


def _version(cursor: Cursor, keyword: str) -> nodes.Declaration:
    span = cursor.peek().span
    if (version := cursor.number()) != LANGUAGE_VERSION:
        cause = f"this rulespec reads version {LANGUAGE_VERSION} of the language, not {version}"
        raise error("version", span, cause, "upgrade rulespec, or write `rulespec 1`")
    return nodes.Header(span, keyword, "", notes=trailing_notes(cursor))


def _quoted(cursor: Cursor, keyword: str) -> nodes.Declaration:
    span = cursor.peek().span
    text = cursor.string()
    name = text if keyword == "include" else ""
    encoding = cursor.string() if keyword == "include" and cursor.accept("encoding") else None
    return nodes.Header(span, keyword, name, text, encoding, notes=trailing_notes(cursor))


def _conserve(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name("a type of piece")
    return nodes.Header(name.span, keyword, name.name, notes=trailing_notes(cursor))


def _define(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    parameters = cursor.bracketed(components.parameter)
    cursor.expect("=")
    value, notes = closing_value(cursor)
    return nodes.Define(name.span, keyword, name.name, parameters, value, notes=notes)


def _rule(cursor: Cursor, keyword: str, *, patch: bool = False) -> nodes.Rule:
    name = cursor.name()
    parameters = cursor.bracketed(components.parameter)
    phase = cursor.name("a phase") if patch and cursor.accept("in") else None
    notes, lines = split_notes(cursor.block())
    return nodes.Rule(name.span, keyword, name.name, parameters, block(lines), phase, notes=notes)


def _phase(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    if not cursor.accept("by"):
        notes, lines = split_notes(cursor.block())
        if action := next((line for line in lines if _starts_action(line)), None):
            cause = f"nobody is named to act in `{name.name}`"
            hint = f"write `phase {name.name} by PLAYER:`"
            raise error("syntax", action.tokens[0].span, cause, hint)
        body = block(lines)
        return nodes.Phase(name.span, keyword, name.name, None, False, (), body, notes=notes)
    each = cursor.peek(1).kind == "name" and cursor.peek(2).text == ":" and cursor.accept("each")
    actor = cursor.name() if each else expression(cursor)
    notes, lines = split_notes(cursor.block())
    actions: dict[str, nodes.Rule] = {}
    then: nodes.Block = ()
    problems = Problems()
    for line in lines:
        with problems:
            cursor = Cursor(line, None if _starts_action(line) else hints.IN_A_PHASE)
            if cursor.one_of("action", *(["then"] if each and not then else [])) == "then":
                then = block(cursor.block())
                continue
            rule = _rule(cursor, "action")
            if actions.setdefault(rule.name, rule) is not rule:
                raise clash(f"the action `{rule.name}`", rule.span, actions[rule.name].span)
    problems.raise_any()
    if each:
        require_some(then, "`then:` block", name, "add one, to run when everybody has chosen")
    return nodes.Phase(
        name.span, keyword, name.name, actor, each, tuple(actions.values()), then, notes=notes
    )


def _starts_action(line: Line) -> bool:
    cursor = Cursor(line)
    return cursor.at("action") and cursor.peek(1).kind == "name"


def _ranking(cursor: Cursor, keyword: str) -> nodes.Declaration:
    player = cursor.name()
    cursor.expect("by")
    keys = listed(cursor)
    return nodes.Ranking(player.span, keyword, "", player, keys, notes=trailing_notes(cursor))


def _variant(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    text = cursor.string("what the variant does")
    notes, lines = split_notes(cursor.block())
    context, lines = split_context(lines, name.span, "set", "read", "with")
    edits = each_of(map(Cursor, lines), _edit)
    return nodes.Variant(name.span, keyword, name.name, text, context, edits, notes=notes)


def _edit(cursor: Cursor) -> nodes.Edit:
    if cursor.peek().text not in _VERBS:
        if cursor.peek().text in ("action", *_DECLARATIONS):
            raise cursor.unexpected("a change", "put `replace` or `add` before it")
        if cursor.peek(1).text in ("=", "."):
            raise cursor.unexpected("a change", "put `set` before it")
    verb = cursor.one_of(*_VERBS)
    word = cursor.peek()
    patchable = ["action", *(other for other in _DECLARATIONS if other not in _NEVER_PATCHED)]
    if word.text not in patchable:
        raise cursor.unexpected(f"what to {verb}", suggest(word.text, patchable))
    declaration: nodes.Declaration
    if verb == "remove":
        cursor.advance()
        if word.text in ("known", "witness"):
            name = questions.check_name(cursor)
        else:
            name = nodes.Name(word.span, "") if word.text in _UNNAMED else cursor.name()
        if word.text == "action":
            phase = cursor.name("a phase") if cursor.accept("in") else None
            declaration = nodes.Rule(name.span, word.text, name.name, (), (), phase)
        else:
            declaration = nodes.Declaration(name.span, word.text, name.name)
        cursor.finish()
    elif cursor.accept("action"):
        declaration = _rule(cursor, "action", patch=True)
    else:
        declaration = _declaration(cursor)
    return nodes.Edit(declaration.span, verb, declaration)


_DECLARATIONS: dict[str, Callable[[Cursor, str], nodes.Declaration]] = {
    "game": _quoted,
    "players": components.players,
    "enum": components.family,
    "pieces": components.family,
    "zone": components.zone,
    "var": components.variable,
    "option": components.variable,
    "define": _define,
    "rule": _rule,
    "phase": _phase,
    "ranking": _ranking,
    "conserve": _conserve,
    "invariant": questions.condition,
    "ambiguity": questions.ambiguity,
    "variant": _variant,
    "case": questions.case,
    "rulespec": _version,
    "include": _quoted,
    "board": components.family,
    "regions": components.regions,
    "subset": components.subset,
    "type": components.alias,
    "table": components.variable,
    "terminates": questions.condition,
    "metric": questions.metric,
    "edge": questions.edge,
    "secret": questions.secret,
    "strategy": questions.strategy,
    "known": questions.known,
    "witness": questions.witness,
    "measure": questions.measure,
    "position": questions.position,
    "picture": display.picture,
    "labels": display.labels,
}
DECLARATION_WORDS = tuple(_DECLARATIONS)
