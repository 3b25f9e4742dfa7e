"""Parsing a file into declarations.

The parser is recursive descent over a tree of lines, because every keyword may also be a name:
what a word means depends on what follows it, and an error can name what was expected.
"""

from collections.abc import Callable
from pathlib import Path

from rulespec.diagnostics import Diagnostic, InputError, Span, clash, error, suggest
from rulespec.syntax import components, display, files, nodes, questions
from rulespec.syntax.cursor import Cursor
from rulespec.syntax.expressions import expression
from rulespec.syntax.lexer import Line, read_lines
from rulespec.syntax.notes import require_some, split_context, split_notes, trailing_notes
from rulespec.syntax.statements import block

LANGUAGE_VERSION = 1
_UNNAMED = ("ranking", "players", "game")
_NEVER_PATCHED = ("rulespec", "include", "variant")


def parse_file(path: Path, asked_at: Span | None = None) -> list[nodes.Declaration]:
    return parse_text(files.read_text(path, asked_at), path)


def parse_text(text: str, path: Path) -> list[nodes.Declaration]:
    """The declarations in `text`, with those of included files in place. Each is read once."""
    seen = {path.resolve()}

    def expand(text: str, path: Path) -> list[nodes.Declaration]:
        found = []
        for declaration in _declarations(text, str(path)):
            if declaration.keyword != "include":
                found.append(declaration)
                continue
            included = files.beside(declaration.name, declaration.span)
            if included.resolve() not in seen:
                seen.add(included.resolve())
                found += expand(files.read_text(included, declaration.span), included)
        return found

    return expand(files.normalise(text), path)


def _declarations(text: str, file: str) -> list[nodes.Declaration]:
    found = []
    problems: list[Diagnostic] = []
    for line in read_lines(text, file):
        try:
            found.append(_declaration(Cursor(line)))
        except InputError as problem:
            problems += problem.diagnostics
        except RecursionError:
            cause = "this is nested too deeply"
            hint = "move a part of it into a `define` or a `rule`"
            problems.append(Diagnostic("limit", line.tokens[0].span, cause, hint))
    if problems:
        raise InputError(*problems)
    return found


def _declaration(cursor: Cursor) -> nodes.Declaration:
    word = cursor.peek()
    if word.text == "action":
        cause = "an action belongs to a phase"
        raise error("syntax", word.span, cause, "indent it under `phase NAME by PLAYER:`")
    if word.text not in _DECLARATIONS:
        raise cursor.unexpected("a declaration", suggest(word.text, _DECLARATIONS))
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
    return nodes.Header(span, keyword, name, text, notes=trailing_notes(cursor))


def _conserve(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name("a type of piece")
    return nodes.Header(name.span, keyword, name.name, notes=trailing_notes(cursor))


def _define(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    parameters = cursor.bracketed(components.parameter)
    cursor.expect("=")
    value = expression(cursor)
    notes = trailing_notes(cursor)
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
    for line in lines:
        cursor = Cursor(line)
        if cursor.one_of("action", *(["then"] if each and not then else [])) == "then":
            then = block(cursor.block())
            continue
        rule = _rule(cursor, "action")
        if rule.name in actions:
            raise clash(f"the action `{rule.name}`", rule.span, actions[rule.name].span)
        actions[rule.name] = rule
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
    keys = cursor.separated(expression)
    return nodes.Ranking(player.span, keyword, "", player, keys, notes=trailing_notes(cursor))


def _variant(cursor: Cursor, keyword: str) -> nodes.Declaration:
    name = cursor.name()
    text = cursor.string("what the variant does")
    notes, lines = split_notes(cursor.block())
    context, lines = split_context(lines, name.span, "set", "read", "with")
    edits = tuple(_edit(Cursor(line)) for line in lines)
    return nodes.Variant(name.span, keyword, name.name, text, context, edits, notes=notes)


def _edit(cursor: Cursor) -> nodes.Edit:
    verb = cursor.one_of("replace", "add", "remove", "set", "read", "with")
    word = cursor.peek()
    patchable = ["action", *(other for other in _DECLARATIONS if other not in _NEVER_PATCHED)]
    if word.text not in patchable:
        raise cursor.unexpected(f"what to {verb}", suggest(word.text, patchable))
    declaration: nodes.Declaration
    if verb == "remove":
        cursor.advance()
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
