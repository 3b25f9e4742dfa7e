"""Finding a C compiler, and running it."""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from engines.native import watchdog
from engines.native.codegen.unit import Unavailable

LIBRARY_SUFFIX = ".dll" if sys.platform == "win32" else ".so"
# Far beyond any real game, so that a compiler that hangs cannot hang the command.
_TIMEOUT_SECONDS = 300
_SYSTEM_COMPILERS = () if sys.platform == "win32" else ("cc", "gcc", "clang")
# Without contraction, the search's arithmetic rounds alike on every processor.
_FLAGS = ("-std=gnu11", "-shared", "-fPIC", "-ffp-contract=off", "-fno-math-errno")
# Zig would build for this very processor. It also takes a long time to build a C library, and
# Linux finds `memcpy` in the process without one.
_ZIG_FLAGS = ["-mcpu=baseline", *["-nostdlib", "-fno-stack-protector"] * (sys.platform == "linux")]


class CompilerFailed(Unavailable):
    """There is none, or another may do better."""


def compilers() -> dict[str, list[str]]:
    """By name, in the order to try them: `$CC` or else the system's, then `ziglang`."""
    found: dict[str, list[str]] = {}
    if named := os.environ.get("CC", "").strip():
        found[named] = _words(named)
    else:
        for path in filter(None, map(shutil.which, _SYSTEM_COMPILERS)):
            if not any(os.path.samefile(path, earlier) for earlier in found):
                found[path] = [path]
    if find_spec("ziglang"):
        found["zig cc"] = [sys.executable, "-m", "ziglang", "cc", *_ZIG_FLAGS]
    if not found:
        raise CompilerFailed(
            "no C compiler was found (install one, or `pip install 'rulespec[zig]'`)"
        )
    return found


def _words(line: str) -> list[str]:
    """The program's path may hold spaces, with quotes or without."""
    ends = [gap.start() for gap in re.finditer(r"\s+|$", line)]
    program = next((line[:end] for end in reversed(ends) if shutil.which(line[:end])), "")
    words = shlex.shlex(line.removeprefix(program), posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = "" if sys.platform == "win32" else words.escape
    try:
        return [program, *words] if program else [*words]
    except ValueError as problem:
        raise Unavailable(f"$CC cannot be read ({problem})") from None


def compile_command(compiler: list[str], *, quick: bool) -> list[str]:
    """Only some x86-64 processors can count and select bits, so this builds for the one at hand."""
    is_aimed = any(word.startswith(("-march", "-mcpu")) for word in compiler)
    aim = ["-march=native"] * (platform.machine() in ("x86_64", "AMD64") and not is_aimed)
    return [*compiler, *_FLAGS, *aim, f"-DQUICK={int(quick)}", "-O1" if quick else "-O2"]


def compile_library(command: list[str], source: str, folder: Path) -> Path:
    (folder / "game.c").write_text(source, encoding="utf-8")
    library = folder / f"game{LIBRARY_SUFFIX}"
    status, complaints = _run([*command, "-o", str(library), str(folder / "game.c")], folder)
    if status == watchdog.ABANDONED:
        raise Unavailable("the C compiler was interrupted")
    if status or not library.is_file():
        lines = complaints.strip().splitlines()
        errors = [line for line in lines if "error" in line]
        raise CompilerFailed([*errors, *lines, f"exit status {status}, and no library"][0][:200])
    return library


def _run(command: list[str], folder: Path) -> tuple[int, str]:
    theirs, lifeline = os.pipe()
    with (
        open(theirs, "rb") as stdin,
        open(lifeline, "wb") as held,
        subprocess.Popen(
            [sys.executable, "-I", "-S", watchdog.__file__, folder, *command],
            stdin=stdin,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        ) as process,
    ):
        try:
            _, complaints = process.communicate(timeout=_TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            raise Unavailable(f"the C compiler took more than {_TIMEOUT_SECONDS} s") from None
        finally:
            held.close()
    return process.returncode, complaints
