"""Compiled games, kept in the cache folder.

A library is named by the hash of its bytes, so that damage is found before it is loaded. A small
index file, named by the hash of the source, the command and the processor, holds that name.
"""

import ctypes
import platform
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from engines.cache import cache_folder, write_atomically
from engines.native.codegen.structs import Job
from engines.native.compilers import (
    LIBRARY_SUFFIX,
    CompilerFailed,
    compile_command,
    compile_library,
    compilers,
)

PlayGames = Callable[[Job], None]
# Two for each library, which is about 100 kB.
_MOST_FILES = 2000


def load_library(source: str, notices: list[str], *, quick: bool) -> PlayGames:
    """A `quick` library is less optimised, unless the better one is at hand anyway."""
    failures: list[str] = []
    for name, compiler in compilers().items():
        try:
            play_games = _library(compiler, source, notices, quick=quick)
        except CompilerFailed as problem:
            failures.append(f"the C compiler `{name}` failed ({problem})")
            continue
        if failures:
            notices.append(f"`{name}` is in use, because {', and '.join(failures)}.")
        return play_games
    raise CompilerFailed(", and ".join(failures))


def _library(compiler: list[str], source: str, notices: list[str], *, quick: bool) -> PlayGames:
    folder = cache_folder() / "native"
    commands = [compile_command(compiler, quick=each) for each in sorted({False, quick})]
    for command in commands:
        if cached := _cached(folder / _key(command, source), notices):
            return cached
    try:
        with TemporaryDirectory(prefix="rulespec-", ignore_cleanup_errors=True) as scratch:
            built = compile_library(commands[-1], source, Path(scratch))
            index = folder / _key(commands[-1], source)
            kept = _keep(built.read_bytes(), index, notices)
            # One or the other folder may be mounted so that nothing in it can be run.
            if kept:
                with suppress(OSError, AttributeError):
                    return _open(kept)
                index.unlink(missing_ok=True)
                kept.unlink(missing_ok=True)
            return _open(built)
    except (OSError, AttributeError) as problem:
        raise CompilerFailed(f"the game cannot be compiled and loaded here: {problem}") from None


def _key(command: list[str], source: str) -> str:
    """A compiler may build for the processor at hand, and a cache may be shared or copied."""
    processor = platform.machine(), np.show_config(mode="dicts").get("SIMD Extensions")
    return sha256(repr((sys.platform, processor, command, source)).encode()).hexdigest()


def _open(library: Path) -> PlayGames:
    play_games = ctypes.CDLL(str(library.resolve())).play_games
    play_games.argtypes, play_games.restype = [ctypes.POINTER(Job)], None
    return play_games


def _cached(index: Path, notices: list[str]) -> PlayGames | None:
    try:
        digest = index.read_text(encoding="ascii", errors="replace")
        if re.fullmatch("[0-9a-f]{64}", digest):
            library = index.with_name(digest + LIBRARY_SUFFIX)
            if sha256(library.read_bytes()).hexdigest() == digest:
                return _open(library)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, AttributeError):
        pass
    notices.append(f"A compiled game in {index.parent} was damaged, so it was compiled again.")
    return None


def _keep(library: bytes, index: Path, notices: list[str]) -> Path | None:
    digest = sha256(library).hexdigest()
    path = index.with_name(digest + LIBRARY_SUFFIX)
    try:
        index.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, library)
        write_atomically(index, digest.encode())
    except OSError as problem:
        notices.append(
            f"The cache {index.parent} cannot be written ({problem.strerror}), so the game is"
            " compiled on every run. Set RULESPEC_CACHE to another folder."
        )
        return None
    with suppress(OSError):
        _prune(index.parent)
    return path


def _prune(folder: Path) -> None:
    files = list(folder.iterdir())
    if len(files) > _MOST_FILES:
        for oldest in sorted(files, key=lambda file: file.stat().st_mtime)[: _MOST_FILES // 2]:
            oldest.unlink()
