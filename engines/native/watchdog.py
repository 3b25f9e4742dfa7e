"""Runs a compiler for another process, and clears up if that process goes away meanwhile.

    python -I -S watchdog.py FOLDER COMMAND...

The caller holds our standard input open. So it needs no signal handler, and may even be killed.
"""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from threading import Event, Thread

ABANDONED = 130


def _kill_with_its_children(compiler: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(compiler.pid)], capture_output=True)
    else:
        with suppress(OSError):
            os.killpg(compiler.pid, signal.SIGKILL)


def main(folder: str, *command: str) -> int:
    is_abandoned = Event()

    def await_caller() -> None:
        os.read(0, 1)
        is_abandoned.set()

    Thread(target=await_caller, daemon=True).start()
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"):
        number = getattr(signal, name, None)
        # One that the caller ignores, as under `nohup`, is not meant for us either.
        if number and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: is_abandoned.set())
    scratch = dict.fromkeys(("TMPDIR", "TMP", "TEMP"), folder)
    try:
        compiler = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, env=os.environ | scratch, start_new_session=True
        )
    except OSError as problem:
        print(f"it cannot run: {problem.strerror}", file=sys.stderr)
        return 1
    while not is_abandoned.is_set():
        with suppress(subprocess.TimeoutExpired):
            return compiler.wait(0.01)
    _kill_with_its_children(compiler)
    compiler.wait()
    shutil.rmtree(folder, ignore_errors=True)
    return ABANDONED


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
