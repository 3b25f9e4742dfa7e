"""A row that is left out is told of by every command, once, and on standard error."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import cli

SPEC = """
players 2
rulebook en "book.md"
pieces Card from "cards.csv"
zone pile: bag of Card, public, full
option goal: 1..2 = 1
ambiguity doubt "Which?":
    reading one "One"
    reading other "Other"
variant longer "Longer": set goal = 2
phase only by p1:
    action take(card: Card):
        require goal > 0 or doubt == one
        remove card from pile
        end
"""
STUDY = """
format = 1
game = "a.rules"
choices.rules.base = {}
tables = [{ name = "t", vary = ["rules"] }]
"""
FEW = "--games 4 --engine reference --jobs 1"
LINES = {
    "list": "a.rules --json",
    "check": "a.rules --only faults --jobs 1",
    "audit": "a.rules --only public --jobs 1",
    "simulate": f"a.rules {FEW} --csv",
    "compare": f"a.rules --with longer {FEW} --budget 0 --skill-games 0",
    "sweep": f"a.rules --vary goal=1..2 {FEW}",
    "tournament": "a.rules --agents random,search:1 --games 2 --jobs 1",
    "balance": f"a.rules {FEW} --agents random",
    "ambiguities": f"a.rules {FEW} --budget 0",
    "proofread": f"book.md book.md --game a.rules {FEW}",
    "rulings": "a.rules sheet.csv",
    "rulebook": "a.rules",
    "study": "study.toml --games 4 --jobs 1",
    "explore": "a.rules",
    "solve": "a.rules",
    "answers": f"a.rules book.md {FEW}",
    "faq": f"a.rules {FEW}",
    "report": f"a.rules -o a.html {FEW} --budget 1",
    "translate": "a.rules --lang de",
    "serve": "a.rules --port 0 --no-browser",
    "play": "a.rules --agents random,human",
    "replay": "play.json",
}
STEP = {"phase": "only", "player": "p1", "move": "take", "arguments": {"card": "ace"}}
REPLAY = json.dumps({"format": 1, "game": "a.rules", "players": 2, "plays": [{"steps": [STEP]}]})


def test_every_command_that_reads_a_spec_is_tried():
    assert {*cli.main.commands} - {*LINES} == {"lsp", "new", "completion"}


@pytest.mark.parametrize("command", LINES)
def test_the_warning_is_given_once(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)
    table = "name,copies\nace,4\nking,2\nTotal cards,6\n"
    texts = {"a.rules": SPEC, "cards.csv": table, "study.toml": STUDY, "play.json": REPLAY}
    texts |= {"book.md": "Take a card.", "sheet.csv": "Question,Your choice"}
    for name, text in texts.items():
        Path(name).write_text(text)
    result = CliRunner().invoke(cli.main, [command, *LINES[command].split()])
    assert result.exit_code == 0, result.output
    assert result.stderr.count("cards.csv:4:1: warning: this row is left out") == 1
    assert "left out, as" not in result.stdout
