"""All that the corpus printed under the release, it still prints. See README.md."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
CHECKOUT = Path(os.environ.get("RULESPEC_TEST_CHECKOUT", HERE.parents[1])).resolve()
SCRIPTS = {
    "language": "language.py",
    "replays": "stored.py replays",
    "shipped": "stored.py shipped",
    "api": "api.py",
    "commands": "commands.py",
}


def facts(text):
    """Each line. An indented one belongs to the command above it."""
    command = ""
    for line in text.splitlines():
        command = line if line.startswith("$") else command
        yield command + line if line.startswith(" ") else line


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.slow] * (name == "commands")) for name in SCRIPTS],
)
def test_nothing_that_the_release_gave_is_gone(name, tmp_path):
    done = subprocess.run(
        [sys.executable, *SCRIPTS[name].split()],
        cwd=shutil.copytree(HERE / "corpus", tmp_path / "corpus"),
        env=os.environ | {"PYTHONPATH": str(CHECKOUT), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    (output := tmp_path / "printed.txt").write_text(done.stdout, encoding="utf-8")
    printed = set(facts(done.stdout))
    expected = list(facts((HERE / "expected" / f"{name}.txt").read_text(encoding="utf-8")))
    gone = [fact for fact in expected if fact not in printed]
    assert expected and not gone, "\n".join([f"{len(gone)} are not in {output}:", *gone[:40]])
