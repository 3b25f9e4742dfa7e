"""Nothing on the command line is dropped without a word."""

import codecs
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import cli
from tests.support.studies import DUEL

FEW = "g.rules --games 20 --engine reference"
STUDY = """
game = "g.rules"
games = 10
[choices.one]
"低" = { set = { bar = 1 } }
[choices.two]
"High" = { set = { bar = 5 } }
[choices.spare]
"Any" = {}
[[tables]]
name = "t"
vary = ["one", "two"]
"""


@pytest.fixture(autouse=True)
def beside_a_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    more = 'option spare: 0..9 = 0\nmetric 點數 "點數" = 6 // (die - 1)'
    Path("g.rules").write_text(DUEL + more, encoding="utf-8")
    Path("solo.rules").write_text(DUEL.replace("players 2", "players 1"))
    Path("s.toml").write_text(STUDY, encoding="utf-8")


def run(line, code=0):
    result = CliRunner().invoke(cli.main, shlex.split(line), input="")
    assert result.exit_code == code, result.output
    return result


@pytest.mark.parametrize(
    ("line", "note"),
    [
        (f"simulate {FEW} --seed 1 --seed 2", "--seed is given 2 times"),
        (f"simulate {FEW} --jobs 2", "--jobs is not used"),
        (f"simulate {FEW} --precision 0.01", "--precision 0.01 was not reached in 20 games"),
        (f"simulate {FEW} --csv", "`點數` met a fault"),
        (f"simulate {FEW} --csv --set rolls=2 --max-moves 1", "leave out 20 games"),
        (f"sweep {FEW} --vary bar=1,2 --set bar=5", "--set bar=5 is not used"),
        ("compare solo.rules --games 9 --set bar=1 --skill-games 9 --budget 0", "nobody to beat"),
        ("explore g.rules --set spare=1", "No rule reads `spare`"),
        ("list solo.rules --players 2 --players 1", "--players is given 2 times"),
        ("play solo.rules --agents search", "--agents is not used"),
        ("study s.toml", "s.toml:8:10: no table varies `spare`"),
        ("study s.toml", '"High" overrides the `bar` of "低"'),
        ("study s.toml --games 50", "--games 50 changes nothing"),
    ],
)
def test_what_has_no_effect_gets_a_note(line, note):
    assert note in run(line).stderr


def test_flags_that_all_count_get_none():
    line = "sweep solo.rules --games 9 --engine reference --vary bar=1,2 --vary rolls=1,2 --csv"
    assert "--" not in run(line).stderr
    assert len(run(line).stdout.splitlines()) == 5


@pytest.mark.parametrize("line", [f"simulate {FEW}", "study s.toml"])
def test_a_csv_file_is_marked_for_excel_and_piped_csv_is_not(line):
    piped = run(f"{line} --csv --csv-file out.csv").stdout_bytes
    assert not piped.isascii() and not piped.startswith(codecs.BOM_UTF8)
    assert Path("out.csv").read_bytes() == codecs.BOM_UTF8 + piped


def test_a_csv_file_is_not_written_over_a_workbook():
    assert "did you mean `cards.csv`" in run(f"simulate {FEW} --csv-file cards.xlsx", 2).stderr


PRESSING = """
import os, signal, sys
class Presser:
    def find_spec(self, name, *_):
        if name == {module!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise {raised} from None
sys.meta_path.insert(0, Presser())
sys.path.insert(0, {root!r})
from cli import main
main(["simulate", "g.rules"])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
@pytest.mark.parametrize(
    ("module", "raised"), [("click", "KeyboardInterrupt"), ("numpy", "ImportError")]
)
def test_ctrl_c_during_an_import_gives_no_traceback(module, raised):
    script = PRESSING.format(module=module, raised=raised, root=str(Path(cli.__file__).parent))
    done = subprocess.run(
        [sys.executable, "-c", script],
        capture_output=True,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert (done.returncode, done.stderr.strip()) == (130, "Interrupted.")
