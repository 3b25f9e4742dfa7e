"""The protocol's methods, and the process that serves them on standard input and output."""

import gc
import logging
import os
import sys
import threading
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any, NoReturn

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from reports.lsp import features
from reports.lsp.workspace import Workspace
from rulespec import limits

_REQUESTS: list[tuple[str, Callable[[Workspace, Any], Awaitable[object]], object]] = [
    (types.TEXT_DOCUMENT_HOVER, features.hover, None),
    (types.TEXT_DOCUMENT_DEFINITION, features.definition, None),
    (types.TEXT_DOCUMENT_REFERENCES, features.references, None),
    (types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT, features.highlights, None),
    (types.TEXT_DOCUMENT_PREPARE_RENAME, features.prepare_rename, None),
    (types.TEXT_DOCUMENT_RENAME, features.rename, None),
    (types.TEXT_DOCUMENT_COMPLETION, features.complete, types.CompletionOptions([".", "{"])),
    (types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, features.outline, None),
    (types.TEXT_DOCUMENT_CODE_LENS, features.lenses, None),
    (types.TEXT_DOCUMENT_INLAY_HINT, features.hints, None),
]
_STACK_BYTES = 32 * 2**20
# A long sweep for garbage would hold up a keystroke, so that of everything waits for a pause.
_COLLECTIONS = (30_000, 1, 500)


def _workspace() -> Workspace:
    # Whole texts are asked for, since pygls breaks lines at a form feed, as no editor does.
    whole = types.TextDocumentSyncKind.Full
    server = LanguageServer("rulespec", version("rulespec"), text_document_sync_kind=whole)
    space = Workspace(server)

    @server.feature(types.INITIALIZE)
    def initialize(given: types.InitializeParams) -> None:
        encoding = server.workspace.position_encoding or types.PositionEncodingKind.Utf16
        space.documents.encoding = types.PositionEncodingKind(encoding).value
        if isinstance(options := given.initialization_options, dict):
            space.checks_on_save = options.get("checkOnSave") is not False

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(given: types.DidOpenTextDocumentParams) -> None:
        space.open(given.text_document)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(given: types.DidChangeTextDocumentParams) -> None:
        space.change(given)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(given: types.DidSaveTextDocumentParams) -> None:
        space.save(given.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(given: types.DidCloseTextDocumentParams) -> None:
        space.close(given.text_document.uri)

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def changed_on_disk(given: types.DidChangeWatchedFilesParams) -> None:
        space.change_on_disk(each.uri for each in given.changes)

    @server.feature(types.SHUTDOWN)
    def shut(_: None) -> None:
        space.shut()

    def answer(
        method: str, feature: Callable[[Workspace, Any], Awaitable[object]], options: object
    ) -> None:
        @server.feature(method, options)
        async def answered(_: LanguageServer, asked: object) -> object:
            return await feature(space, asked)

    for each in _REQUESTS:
        answer(*each)
    return space


def _is_a_bug(record: logging.LogRecord) -> bool:
    """A refusal to rename is none."""
    return not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))


def serve() -> NoReturn:
    # Nothing else may write to the one, and on Windows a wait on the other would block imports.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    (log := logging.StreamHandler()).addFilter(_is_a_bug)
    logging.basicConfig(level=logging.ERROR, handlers=[log])
    threading.stack_size(_STACK_BYTES)
    sys.setrecursionlimit(limits.COMPILER_FRAMES)
    space = _workspace()
    gc.freeze()
    gc.set_threshold(*_COLLECTIONS)
    try:
        space.server.start_io(incoming, outgoing)
    finally:
        # No thread is waited for, and each worker ends when its input does.
        sys.stderr.flush()
        os._exit(0 if space.is_shut else 1)
