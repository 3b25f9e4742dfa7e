"""The server behind the table. It listens on this machine only, and answers its own page only."""

import asyncio
import json
import os
import socket
import threading
import traceback
import webbrowser
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from os import PathLike
from pathlib import Path
from types import FrameType
from typing import TypeVar

import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from reports.languages.tags import ENGLISH
from reports.output import console
from reports.output.printing import Output
from reports.workbench.commands import Commands
from reports.workbench.files import ASSETS, index_page
from reports.workbench.messages import Malformed
from reports.workbench.table import Table
from reports.workbench.thinking import Closing
from rulespec import Configuration
from rulespec.diagnostics import Span, error
from rulespec.limits import seldom_collecting
from rulespec.spec import BASE

T = TypeVar("T")
_Endpoint = Callable[[Request], Awaitable[Response]]

HOST, PORT = "127.0.0.1", 8765
MOST_BYTES, MOST_UPLOADED = 100_000, 10_000_000
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_WAKING_SECONDS = 0.1


def application(commands: Commands, port: int) -> Starlette:
    # A browser leaves the usual port out.
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}

    def guarded(endpoint: _Endpoint) -> _Endpoint:
        async def respond(request: Request) -> Response:
            host, origin = request.headers.get("host"), request.headers.get("origin")
            if host not in hosts or origin not in (None, f"http://{host}"):
                response: Response = PlainTextResponse("This table serves its own page only.", 403)
            else:
                response = await endpoint(request)
            response.headers.update(_HEADERS)
            return response

        return respond

    async def file(request: Request) -> Response:
        if not (name := request.path_params["name"]):
            return HTMLResponse(index_page(commands.table))
        if name not in ASSETS:
            return PlainTextResponse("There is no such page.", 404)
        path, kind = ASSETS[name]
        return Response(path.read_bytes(), media_type=kind)

    async def command(request: Request) -> Response:
        name = request.path_params["name"]
        # Another site's form cannot send this type, and its script would have to ask first.
        if request.headers.get("content-type", "").partition(";")[0] != "application/json":
            return PlainTextResponse("Send application/json.", 415)
        most = MOST_UPLOADED if name == "upload" else MOST_BYTES
        if (body := await _body(request, most)) is None:
            return PlainTextResponse(f"The limit is {most:,} bytes.", 413)
        try:
            message = _message(body)
            answer = await _in_thread(lambda: commands.answer(name, message), commands)
        except Malformed as problem:
            return PlainTextResponse(ascii(str(problem))[1:-1], 400)
        except Closing:
            return PlainTextResponse("The table is closing.", 503)
        except Exception:
            console.warn(traceback.format_exc())
            return PlainTextResponse("This is a bug in rulespec. The terminal tells more.", 500)
        return Response(json.dumps(answer, separators=(",", ":")), media_type="application/json")

    routes = [
        Route("/api/{name}", guarded(command), methods=["POST"]),
        Route("/{name:path}", guarded(file)),
    ]
    return Starlette(routes=routes)


async def _body(request: Request, most: int) -> bytes | None:
    """None if it is too long, or never comes."""
    body = bytearray()
    with suppress(ClientDisconnect):
        async for chunk in request.stream():
            body += chunk
            if len(body) > most:
                return None
        return bytes(body)
    return None


def _message(body: bytes) -> dict[str, object]:
    with suppress(ValueError, RecursionError):
        if isinstance(message := json.loads(body), dict):
            return message
    raise Malformed("send a JSON object")


async def _in_thread(work: Callable[[], T], commands: Commands) -> T:
    """The thread is a daemon, so that Ctrl-C need not wait for a search."""
    done: Future[T] = Future()

    def run() -> None:
        try:
            done.set_result(work())
        except Exception as problem:
            done.set_exception(problem)

    done.set_running_or_notify_cancel()
    threading.Thread(target=run, daemon=True).start()
    waiting = asyncio.wrap_future(done)
    while not (await asyncio.wait([waiting], timeout=_WAKING_SECONDS))[0]:
        if commands.thinker.is_closing.is_set():
            waiting.cancel()
            raise Closing
    return waiting.result()


class Server(uvicorn.Server):
    def __init__(self, commands: Commands, port: int) -> None:
        app = application(commands, port)
        super().__init__(
            uvicorn.Config(
                app,
                # Its own would close every log handler of the program that calls it.
                log_config=None,
                log_level="error",
                lifespan="off",
                ws="none",
                timeout_graceful_shutdown=2,
            )
        )
        self._commands = commands

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._commands.thinker.is_closing.set()
        super().handle_exit(sig, frame)


def listening(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as problem:
        reason = os.strerror(problem.errno or 0).lower()
        hint = "choose another with --port, or any free one with --port 0"
        raise error(
            "flag", Span(f"--port {port}"), f"cannot use this port: {reason}", hint
        ) from None


def serve(
    game: str | PathLike[str],
    configuration: Configuration = BASE,
    *,
    agents: str | None = None,
    seed: int | None = None,
    start: str | None = None,
    lang: str = ENGLISH,
    replays: str | PathLike[str] | None = None,
    port: int = PORT,
    browser: bool = True,
) -> None:
    """Opens a table for a spec, by its path or a shipped game's name, until Ctrl-C."""
    folder = Path(replays) if replays else None
    table = Table(
        str(game), configuration, agents=agents, seed=seed, start=start, lang=lang, replays=folder
    )
    Output().warn(table.folder.spec.input_warnings())
    with listening(port) as listener, seldom_collecting(), suppress(KeyboardInterrupt):
        port = listener.getsockname()[1]
        server, address = Server(Commands(table), port), f"http://{HOST}:{port}/"
        console.say(f"The table is at {address} (Ctrl-C closes it)")
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run([listener])
