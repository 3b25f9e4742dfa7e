"""An editor, played by pytest-lsp against a real `rulespec lsp`."""

import asyncio
import re
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest_lsp
from lsprotocol import types

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, str(ROOT / "cli.py"), "lsp", "--stdio"]
# Only so that a server that hangs fails its test.
_PATIENCE = 600


def units(text):
    return len(text.encode("utf-16-le")) // 2


def lines_of(text):
    return re.split(r"\r\n|\r|\n", text)


@asynccontextmanager
async def editing(command=COMMAND, **options):
    client = pytest_lsp.make_test_lsp_client()
    editor = Editor(client)
    for method in (types.WORKSPACE_CODE_LENS_REFRESH, types.WORKSPACE_INLAY_HINT_REFRESH):
        client.feature(method)(lambda _: editor.refreshed.set())
    await client.start_io(*command)
    able = pytest_lsp.client_capabilities("visual-studio-code")
    able.workspace.code_lens = types.CodeLensWorkspaceClientCapabilities(refresh_support=True)
    try:
        await client.initialize_session(
            types.InitializeParams(capabilities=able, initialization_options=options)
        )
        yield editor
    finally:
        if editor.process.returncode is None:
            await client.shutdown_session()
        await client.stop()


class Editor:
    """A file is a path, or a URI. A place in one is text that stands there, with a `|` in it."""

    def __init__(self, client):
        self.client, self.texts, self.refreshed = client, {}, asyncio.Event()
        self._version = 0

    @property
    def process(self):
        return self.client._server

    def id(self, file):
        return types.TextDocumentIdentifier(file if isinstance(file, str) else file.as_uri())

    def text(self, file):
        uri = self.id(file).uri
        return self.texts[uri] if uri in self.texts else file.read_bytes().decode("utf-8-sig")

    async def open(self, file, text=None):
        text, uri = self.text(file) if text is None else text, self.id(file).uri
        self.texts[uri] = text
        language = "plaintext" if uri.endswith((".csv", ".map")) else "rulespec"
        item = types.TextDocumentItem(uri, language, 0, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await self.settle(file)

    def send(self, file, *changes):
        self._version += 1
        document = types.VersionedTextDocumentIdentifier(self._version, self.id(file).uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))

    def type(self, file, old, new):
        text = self.text(file)
        assert old in text
        self.texts[self.id(file).uri] = text = text.replace(old, new, 1)
        self.send(file, types.TextDocumentContentChangeWholeDocument(text))

    async def edit(self, file, old, new):
        self.type(file, old, new)
        await self.settle(file)

    def save(self, file):
        file.write_bytes(self.text(file).encode())
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.id(file)))

    def close(self, file):
        del self.texts[self.id(file).uri]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.id(file)))

    async def settle(self, file):
        """References are answered only once the whole spec has been looked at."""
        asked = types.ReferenceParams(
            types.ReferenceContext(True), self.id(file), types.Position(0, 0)
        )
        await asyncio.wait_for(self.client.text_document_references_async(asked), _PATIENCE)

    def at(self, file, marked):
        before = self.text(file)[
            : self.text(file).index(marked.replace("|", "")) + marked.index("|")
        ]
        *above, last = lines_of(before)
        return {"text_document": self.id(file), "position": types.Position(len(above), units(last))}

    def under(self, file, stretch):
        line = lines_of(self.text(file))[stretch.start.line].encode("utf-16-le")
        return line[2 * stretch.start.character : 2 * stretch.end.character].decode("utf-16-le")

    def problems(self, file):
        """The text that each underlines, and the first line of its message."""
        found = self.client.diagnostics.get(self.id(file).uri, ())
        return [(self.under(file, each.range), each.message.split("\n")[0]) for each in found]

    async def hover(self, file, marked):
        found = await self.client.text_document_hover_async(
            types.HoverParams(**self.at(file, marked))
        )
        return found and found.contents.value

    async def definition(self, file, marked):
        asked = types.DefinitionParams(**self.at(file, marked))
        return await self.client.text_document_definition_async(asked)

    async def references(self, file, marked, *, declared=True):
        asked = types.ReferenceParams(types.ReferenceContext(declared), **self.at(file, marked))
        return await self.client.text_document_references_async(asked)

    async def completions(self, file, marked):
        asked = types.CompletionParams(**self.at(file, marked))
        return await self.client.text_document_completion_async(asked)

    async def renamed(self, file, marked, name):
        """The new text of each file that it changes, by the file's name."""
        asked = types.RenameParams(new_name=name, **self.at(file, marked))
        changes, texts = (await self.client.text_document_rename_async(asked)).changes, {}
        for path in (each for each in file.parent.rglob("*") if each.as_uri() in changes):
            lines = [each.encode("utf-16-le") for each in self.text(path).splitlines(keepends=True)]
            for edit in reversed(changes[path.as_uri()]):
                start, end, new = (
                    edit.range.start,
                    edit.range.end,
                    edit.new_text.encode("utf-16-le"),
                )
                line = lines[start.line]
                lines[start.line] = line[: 2 * start.character] + new + line[2 * end.character :]
            texts[path.name] = b"".join(lines).decode("utf-16-le")
        assert len(texts) == len(changes)
        return texts

    async def lenses(self, file):
        """Each title, by the word that it stands at."""
        found = await self.client.text_document_code_lens_async(types.CodeLensParams(self.id(file)))
        return {self.under(file, each.range): each.command.title for each in found}

    async def lenses_once(self, file, is_ready):
        """It asks again only when the server says that there is news."""
        async with asyncio.timeout(_PATIENCE):
            while True:
                self.refreshed.clear()
                if is_ready(found := await self.lenses(file)):
                    return found
                await self.refreshed.wait()
