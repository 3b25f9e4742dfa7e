"""Finding a C compiler, and running it."""

import os
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from engines.native.unit import Unavailable

LIBRARY_SUFFIX = ".dll" if sys.platform == "win32" else ".so"
# Far beyond any real game, so that a compiler that hangs cannot hang the command.
_PATIENCE_SECONDS = 300
_SYSTEM_COMPILERS = () if sys.platform == "win32" else ("cc", "gcc", "clang")
# Without contraction, the search's arithmetic rounds alike on every processor.
_FLAGS = ("-std=gnu11", "-shared", "-fPIC", "-ffp-contract=off", "-fno-math-errno")
# Zig takes a long time to build a C library. Linux finds `memcpy` in the process without one.
_ZIG_FLAGS = ("-nostdlib", "-fno-stack-protector") if sys.platform == "linux" else ()


def compile_command(*, quick: bool) -> list[str]:
    """`$CC`, else the system's compiler, else the `ziglang` package; then the flags."""
    return [*_compiler(), *_FLAGS, f"-DQUICK={int(quick)}", "-O1" if quick else "-O2"]


def _compiler() -> list[str]:
    if named := os.environ.get("CC", "").strip():
        try:
            return shlex.split(named, posix=sys.platform != "win32")
        except ValueError as problem:
            raise Unavailable(f"$CC cannot be read ({problem})") from None
    if found := next(filter(None, map(shutil.which, _SYSTEM_COMPILERS)), None):
        return [found]
    if find_spec("ziglang"):
        return [sys.executable, "-m", "ziglang", "cc", *_ZIG_FLAGS]
    raise Unavailable("no C compiler was found (install one, or `pip install 'rulespec[zig]'`)")


def compile_library(command: list[str], source: str, folder: Path) -> Path:
    (folder / "game.c").write_text(source, encoding="utf-8")
    library = folder / f"game{LIBRARY_SUFFIX}"
    try:
        done = subprocess.run(
            [*command, "-o", str(library), str(folder / "game.c")],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_PATIENCE_SECONDS,
        )
    except OSError as problem:
        raise Unavailable(
            f"the C compiler `{command[0]}` cannot run ({problem.strerror})"
        ) from None
    except subprocess.TimeoutExpired:
        raise Unavailable(f"the C compiler took more than {_PATIENCE_SECONDS} s") from None
    if done.returncode or not library.is_file():
        lines = done.stderr.strip().splitlines()
        errors = [line for line in lines if "error" in line]
        said = [*errors, *lines, f"exit status {done.returncode}, and no library"][0]
        raise Unavailable(f"the C compiler `{command[0]}` failed ({said[:200]})")
    return library
