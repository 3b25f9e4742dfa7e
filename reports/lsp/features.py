"""The answer to each request about a place in a file."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from reports.lsp import hovers, marks
from reports.lsp.documents import Document
from reports.lsp.projects import Project
from reports.lsp.workspace import Workspace
from rulespec.diagnostics import InputError, Span
from rulespec.editing import completion, lines, outlines, renaming
from rulespec.editing.analysis import Findings
from rulespec.editing.names import Mention, Names
from rulespec.syntax import nodes
from rulespec.syntax.parsing.hints import FORMS

# Past this, completion makes do with the names of the text before.
_PATIENCE_SECONDS = 0.1
_MOST_MEANINGS = 3
# The protocol's name for each kind of thing, in an outline and in a list of completions.
_KINDS = {
    **dict.fromkeys(nodes.TYPE_KEYWORDS, ("Enum", "Enum")),
    **dict.fromkeys(("member", "reading"), ("EnumMember", "EnumMember")),
    **dict.fromkeys(("var", "zone", "local", "parameter"), ("Variable", "Variable")),
    **dict.fromkeys(("option", "table", "ambiguity", "constant"), ("Constant", "Constant")),
    **dict.fromkeys(("define", "rule", "function"), ("Function", "Function")),
    **dict.fromkeys(("case", "edge"), ("Event", "Event")),
    **dict.fromkeys(("include", "file", "rulebook"), ("File", "File")),
    "phase": ("Class", "Class"),
    "action": ("Method", "Method"),
    "variant": ("Module", "Module"),
    "attribute": ("Field", "Field"),
    "keyword": ("Key", "Keyword"),
}
_OTHER_KIND = ("Property", "Property")
_AtAPlace = (
    types.HoverParams
    | types.DefinitionParams
    | types.ReferenceParams
    | types.DocumentHighlightParams
    | types.PrepareRenameParams
    | types.RenameParams
)


class _Known(NamedTuple):
    document: Document
    project: Project
    findings: Findings
    names: Names


class _Spot(NamedTuple):
    known: _Known
    cursor: Span
    mentions: list[Mention]

    def others(self) -> list[Mention]:
        symbols = self.known.names.together(each.symbol for each in self.mentions)
        found = {n.span: n for each in symbols for n in self.known.names.mentions(each)}
        return sorted(found.values(), key=lambda n: (n.span.file, n.span.line, n.span.column))


async def _known(space: Workspace, uri: str, *, whole: bool = False) -> _Known | None:
    path = space.documents.path(uri)
    if not (project := path in space.documents.open and space.project(space.documents.open[path])):
        return None
    findings = await project.known(whole=whole)
    if not findings.names or project.is_closed:
        return None
    return _Known(space.documents.get(path), project, findings, findings.names)


async def _spot(space: Workspace, asked: _AtAPlace, *, whole: bool = False) -> _Spot | None:
    if not (known := await _known(space, asked.text_document.uri, whole=whole)):
        return None
    document, names = known.document, known.names
    line, column = space.documents.place(document, asked.position)
    found = names.at(document.path, line, column)
    if not found and document.is_spec:
        found = names.guessed(document.path, document.lines, line, column)
        if found and not known.findings.is_complete:
            return await _spot(space, asked, whole=True)
        # In a sound spec, what has no symbol is a keyword or a built-in.
        found *= bool(known.findings.errors)
    return _Spot(known, Span(str(document.path), line, column, 0, document.lines[line - 1]), found)


async def hover(space: Workspace, asked: types.HoverParams) -> types.Hover | None:
    if not (spot := await _spot(space, asked)):
        return None
    (document, project, _, names), cursor, mentions = spot
    books, parts = await project.books(), list[str]()
    for each in mentions[:_MOST_MEANINGS]:
        parts += ["---"] * bool(parts) + [*hovers.about(each.symbol, names, books)]
    span = mentions[0].span if mentions else None
    first = lines.tokens(cursor.line_text)[:1] if document.is_spec else []
    if (
        not span
        and first
        and first[0].span.column <= cursor.column <= first[0].span.column + len(first[0].text)
    ):
        parts += [f"Write {FORMS[first[0].text]}."] if first[0].text in FORMS else []
        parts += hovers.sentences(cursor, names.declarations, books)
    on_this_line = (n for n in _marks(spot.known) if n.span.line == cursor.line)
    parts += (hovers.escaped(n.detail) for n in on_this_line if not span or span == n.span)
    if not parts:
        return None
    text = types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(parts))
    return types.Hover(text, space.documents.range(document, span) if span else None)


async def definition(
    space: Workspace, asked: types.DefinitionParams
) -> list[types.Location] | None:
    if not (spot := await _spot(space, asked)):
        return None
    spans = [span for each in spot.mentions for span in each.symbol.declarations if span.line]
    for token in () if spans else lines.tokens(spot.cursor.line_text):
        is_here = token.span.column <= spot.cursor.column < token.span.column + token.span.length
        path = spot.known.document.path.parent / token.text[1:-1]
        with suppress(OSError, ValueError):
            if token.kind == "string" and is_here and path.is_file():
                spans.append(Span(str(path), 1, 1))
    return space.documents.locations([*dict.fromkeys(spans)]) or None


async def references(space: Workspace, asked: types.ReferenceParams) -> list[types.Location] | None:
    if not (spot := await _spot(space, asked, whole=True)):
        return None
    wanted = (n.span for n in spot.others() if asked.context.include_declaration or not n.declares)
    return space.documents.locations([*wanted])


async def highlights(
    space: Workspace, asked: types.DocumentHighlightParams
) -> list[types.DocumentHighlight] | None:
    if not (spot := await _spot(space, asked, whole=True)):
        return None
    document = spot.known.document
    own = (each.span for each in spot.others() if Path(each.span.file) == document.path)
    return [types.DocumentHighlight(space.documents.range(document, each)) for each in own]


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except InputError as problem:
        found = problem.diagnostics[0]
        raise _refusal("; ".join(filter(None, [found.cause, found.hint]))) from None


def _refusal(why: str) -> JsonRpcException:
    return JsonRpcException(why, types.LSPErrorCodes.RequestFailed.value)


async def _to_rename(space: Workspace, asked: _AtAPlace) -> _Spot:
    spot = await _spot(space, asked, whole=True)
    if not (spot and spot.mentions):
        raise _refusal("only a name that the spec declares can be renamed")
    return spot


async def prepare_rename(space: Workspace, asked: types.PrepareRenameParams) -> types.Range:
    known, _, mentions = await _to_rename(space, asked)
    with _refusing():
        renaming.renamable(known.names, [each.symbol for each in mentions], mentions[0].span)
    return space.documents.range(known.document, mentions[0].span)


async def rename(space: Workspace, asked: types.RenameParams) -> types.WorkspaceEdit:
    known, _, mentions = await _to_rename(space, asked)
    symbols, at = [each.symbol for each in mentions], mentions[0].span
    with _refusing():
        done = await asyncio.to_thread(renaming.rename, known.findings, symbols, at, asked.new_name)
    if known.project.findings is not known.findings:
        raise _refusal("the spec was edited meanwhile; try again")
    changes = defaultdict(list)
    for each in space.documents.locations(done.spans):
        changes[each.uri].append(types.TextEdit(each.range, asked.new_name))
    if done.left:
        files = ", ".join(each.name for each in done.left)
        said = f"`{at.text}` also stands in {files}, which the rename leaves as it is."
        space.server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, said))
    return types.WorkspaceEdit(changes=dict(changes))


async def complete(
    space: Workspace, asked: types.CompletionParams
) -> list[types.CompletionItem] | None:
    document = space.documents.open.get(space.documents.path(asked.text_document.uri))
    if not (document and document.is_spec and (project := space.project(document))):
        return None
    with suppress(TimeoutError):
        await asyncio.wait_for(project.known(), _PATIENCE_SECONDS if project.names else None)
    if not project.names:
        return None
    line, column = space.documents.place(document, asked.position)
    offers, start = completion.complete(project.names, document.path, document.lines, line, column)
    replaced = space.documents.range(document, Span("", line, start, column - start))
    return [
        types.CompletionItem(
            each.text,
            kind=types.CompletionItemKind[_KINDS.get(each.kind, _OTHER_KIND)[1]],
            detail=f"{each.kind} {hovers.type_text(each.symbol) if each.symbol else ''}".strip(),
            sort_text=f"{at:06}",
            text_edit=types.TextEdit(replaced, each.text),
        )
        for at, each in enumerate(offers)
    ]


async def outline(
    space: Workspace, asked: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | None:
    if not (known := await _known(space, asked.text_document.uri)):
        return None
    document, documents = known.document, space.documents

    def symbol(item: outlines.Item) -> types.DocumentSymbol:
        name = documents.range(document, item.span)
        end = documents.position(
            document, item.last_line, len(document.lines[item.last_line - 1]) + 1
        )
        return types.DocumentSymbol(
            item.name.strip() or item.kind,
            types.SymbolKind[_KINDS.get(item.kind, _OTHER_KIND)[0]],
            types.Range(types.Position(name.start.line, 0), end),
            name,
            detail=item.kind,
            children=[*map(symbol, item.children)],
        )

    return [*map(symbol, outlines.outline(known.names.declarations, document.path, document.lines))]


def _marks(known: _Known) -> Iterator[marks.Mark]:
    project = known.project
    found = marks.marks(known.names.declarations, [project.cases, project.checks], project.progress)
    return (each for each in found if Path(each.span.file) == known.document.path)


async def lenses(space: Workspace, asked: types.CodeLensParams) -> list[types.CodeLens] | None:
    if not (known := await _known(space, asked.text_document.uri)):
        return None
    return [
        types.CodeLens(
            space.documents.range(known.document, each.span), types.Command(each.title, "")
        )
        for each in _marks(known)
    ]


async def hints(space: Workspace, asked: types.InlayHintParams) -> list[types.InlayHint] | None:
    if not (known := await _known(space, asked.text_document.uri)):
        return None
    return [
        types.InlayHint(
            space.documents.position(known.document, span.line, len(span.line_text.rstrip()) + 1),
            title,
            tooltip=detail,
            padding_left=True,
        )
        for span, title, detail in _marks(known)
        if asked.range.start.line < span.line <= asked.range.end.line + 1
    ]
