"""Compiled games, kept in the cache."""

import ctypes
import os
import platform
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from engines.cache import Entry
from engines.native.compilers import (
    LIBRARY_SUFFIX,
    CompilerFailed,
    compile_command,
    compile_library,
    compilers,
)

_CPU_INFO = Path("/proc/cpuinfo")


def load_library(source: str, notices: list[str], *, quick: bool) -> ctypes.CDLL:
    """From the cache, or else from the first compiler that works."""
    failures: list[str] = []
    for name, compiler in compilers().items():
        try:
            library = _library(compiler, source, notices, quick=quick)
        except CompilerFailed as problem:
            failures.append(f"the C compiler `{name}` failed ({problem})")
            continue
        if failures:
            notices.append(f"`{name}` is in use, because {', and '.join(failures)}.")
        return library
    raise CompilerFailed(", and ".join(failures))


def cached_library(source: str, *, quick: bool) -> ctypes.CDLL | None:
    """Only the first compiler's, since `load_library` must say why another is in use."""
    first, *_ = compilers().values()
    return _cached(_entry(compile_command(first, quick=quick), source), [])


def _library(compiler: list[str], source: str, notices: list[str], *, quick: bool) -> ctypes.CDLL:
    command = compile_command(compiler, quick=quick)
    entry = _entry(command, source)
    if cached := _cached(entry, notices):
        return cached
    try:
        with TemporaryDirectory(prefix="rulespec-", ignore_cleanup_errors=True) as scratch:
            built = compile_library(command, source, Path(scratch))
            # One or the other folder may be mounted so that nothing in it can be run.
            if kept := _keep(built.read_bytes(), entry, notices):
                with suppress(OSError):
                    return _open(kept)
                entry.discard()
            return _open(built)
    except OSError as problem:
        raise CompilerFailed(f"the game cannot be compiled and loaded here: {problem}") from None


def _entry(command: list[str], source: str) -> Entry:
    """A compiler may build for the processor at hand, and a cache may be shared or copied."""
    return Entry("native", (sys.platform, _processor(), command, source), LIBRARY_SUFFIX)


def _processor() -> tuple[object, ...]:
    """numpy knows only of vector instructions. Linux lists the others, and Windows the model."""
    flags = ""
    with suppress(OSError), _CPU_INFO.open(errors="replace") as lines:
        flags = next((line for line in lines if line.startswith("flags")), "")
    vectors = np.show_config(mode="dicts").get("SIMD Extensions")
    return platform.machine(), vectors, flags, os.environ.get("PROCESSOR_IDENTIFIER")


def _open(library: Path) -> ctypes.CDLL:
    return ctypes.CDLL(str(library.resolve()))


def _cached(entry: Entry, notices: list[str]) -> ctypes.CDLL | None:
    if library := entry.find():
        with suppress(OSError):
            return _open(library)
    if library or entry.is_damaged:
        notices.append(f"A compiled game in {entry.folder} was damaged, so it was compiled again.")
    return None


def _keep(library: bytes, entry: Entry, notices: list[str]) -> Path | None:
    try:
        return entry.store(library)
    except OSError as problem:
        notices.append(
            f"The cache {entry.folder} cannot be written ({problem.strerror}), so the game is"
            " compiled on every run. Set RULESPEC_CACHE to another folder."
        )
        return None
