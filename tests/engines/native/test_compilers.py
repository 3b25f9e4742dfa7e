"""Which compiler is used, and that none outlives the command that started it."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from threading import Thread, Timer

import numpy as np
import pytest

import rulespec
from engines.native import compilers, libraries
from engines.simulation.simulator import Simulator
from properties.checking.run import check
from properties.workers import pool
from tests.support.conformance import EXAMPLES, example, random_setup

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="its compilers are shell scripts")

GAME = example("kuhn_poker")
REAL = f'PATH="{os.environ["PATH"]}" exec {shutil.which("cc")} "$@"'


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RULESPEC_CACHE", str(tmp_path / "cache"))


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def simulator():
    return Simulator(GAME, random_setup(GAME), games=9)


@pytest.fixture
def broken_cc(tmp_path, monkeypatch):
    monkeypatch.delenv("CC")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return script(tmp_path / "bin" / "cc", "echo 'error: no developer tools' >&2; exit 1")


def test_the_next_compiler_is_tried_when_one_is_broken(broken_cc):
    script(broken_cc.with_name("clang"), REAL)
    made = simulator()
    assert made.engine == "native"
    assert "clang` is in use" in made.notices[0] and "no developer tools" in made.notices[0]


def test_zig_is_tried_last_and_builds_for_any_processor(broken_cc, monkeypatch):
    monkeypatch.setattr(compilers, "find_spec", lambda name: name == "ziglang")
    first, zig = compilers.compilers().values()
    assert (first, zig[1:5]) == ([str(broken_cc)], ["-m", "ziglang", "cc", "-mcpu=baseline"])


def test_zig_stands_in_for_a_broken_cc(broken_cc):
    pytest.importorskip("ziglang")
    made = simulator()
    assert (made.engine, "`zig cc` is in use" in made.notices[0]) == ("native", True)
    ours, theirs = (
        next(each.batches(range(9))).moves
        for each in (made, Simulator(GAME, made.setup, engine="reference"))
    )
    assert ours.tolist() == theirs.tolist()


def test_a_library_is_not_reused_on_another_processor(tmp_path, monkeypatch):
    calls = tmp_path / "calls"
    monkeypatch.setenv("CC", str(script(tmp_path / "cc", f"printf x >> {calls}\n{REAL}")))
    simulator(), simulator()
    assert calls.read_text() == "x"
    monkeypatch.setattr(np, "show_config", lambda mode: {"SIMD Extensions": {"found": ["OTHER"]}})
    simulator()
    assert calls.read_text() == "xx"
    (listed := tmp_path / "cpuinfo").write_text("processor : 0\nflags : fpu sse2\n")
    monkeypatch.setattr(libraries, "_CPU_INFO", listed)
    simulator()
    assert calls.read_text() == "xxx"


@pytest.mark.parametrize("platform", ["linux", "win32"])
@pytest.mark.parametrize("form", ["{}", '"{}"', "{} -w", '"{}" -w', "'{}'  -w"])
def test_the_path_in_cc_may_hold_spaces(tmp_path, monkeypatch, form, platform):
    path = str(script(tmp_path / "Program Files" / "my cc", REAL))
    monkeypatch.setenv("CC", form.format(path))
    monkeypatch.setattr(compilers, "sys", type("sys", (), vars(sys) | {"platform": platform}))
    first, *_ = compilers.compilers().values()
    assert first == [path, *["-w"] * form.endswith("-w")]


def test_on_windows_a_backslash_is_part_of_a_path(monkeypatch):
    monkeypatch.setenv("CC", r'"C:\Program Files\LLVM\clang.exe" -IC:\include')
    monkeypatch.setattr(compilers, "sys", type("sys", (), vars(sys) | {"platform": "win32"}))
    first, *_ = compilers.compilers().values()
    assert first == [r"C:\Program Files\LLVM\clang.exe", r"-IC:\include"]


class Stuck:
    """A compiler that leaves a file about and never ends. Its child holds a pipe while it lives."""

    def __init__(self, folder):
        os.mkfifo(pipe := folder / "pipe")
        self._pipe, self.scratch = pipe, folder / "scratch"
        self.scratch.mkdir()
        cc = script(folder / "cc", f'touch "$TMPDIR/part.s"\nsleep 900 > {pipe} &\nwait')
        self.environment = os.environ | {"CC": str(cc), "TMPDIR": str(self.scratch)}

    def start(self, *arguments):
        root, game = Path(__file__).parents[3], EXAMPLES / "crow_toss.rules"
        command = [sys.executable, root / "cli.py", arguments[0], game, *arguments[1:]]
        quiet = {"stdout": subprocess.DEVNULL, "start_new_session": True}
        # Under `nohup`, a child would inherit that this signal is ignored.
        quiet["preexec_fn"] = lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)
        return subprocess.Popen([*command, "--players", "3"], env=self.environment, **quiet)

    def assert_ends_after(self, act):
        with self._pipe.open() as held:
            act()
            assert held.read() == ""
        for _ in range(600):
            if not [*self.scratch.iterdir()]:
                return
            time.sleep(0.1)
        pytest.fail("a temporary folder was left")


@pytest.mark.parametrize(
    ("arguments", "name", "send"),
    [
        (["simulate"], "SIGTERM", os.kill),
        (["check"], "SIGTERM", os.kill),
        (["check", "--jobs", "1"], "SIGHUP", getattr(os, "killpg", None)),
        (["compare", "--with", "small_toss"], "SIGKILL", os.kill),
    ],
)
def test_a_signal_leaves_no_compiler_and_no_folder(tmp_path, arguments, name, send):
    stuck, number = Stuck(tmp_path), getattr(signal, name)
    with stuck.start(*arguments) as process:
        stuck.assert_ends_after(lambda: send(process.pid, number))
    assert process.returncode == -number


def test_the_budget_ends_a_compiler(tmp_path, monkeypatch):
    stuck, ends, reports = Stuck(tmp_path), [], []
    for name in ("CC", "TMPDIR"):
        monkeypatch.setenv(name, stuck.environment[name])
    monkeypatch.setattr(pool, "_spare", [])
    monkeypatch.setattr(pool, "Timer", lambda s, end: ends.append(end) or Timer(s, end))
    spec = rulespec.load(EXAMPLES / "kuhn_poker.rules")
    checking = Thread(target=lambda: reports.append(check(spec, only="faults", budget=3000)))
    checking.start()
    stuck.assert_ends_after(lambda: ends[0]())
    checking.join()
    assert reports[0].exit_code == 3
