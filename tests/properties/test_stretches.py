"""In `secret`, `terminates` and `known`, a phase takes in the asks that it makes."""

import pytest
from click.testing import CliRunner

from cli import main

SPEC = """players 2
var code: 0..1 = 0, hidden
phase setup:
    roll code
    goto night
phase night by p1:
    action sleep:
        wait(NIGHT)
        goto day
phase day by p1:
    action wake:
        wait(DAY)
        end
rule wait(loud: bool):
    ask p1 to nod:
        if loud: EFFECT
define dark = phase == night
"""


def checked(tmp_path, text, only):
    (path := tmp_path / "spec.rules").write_text(text)
    return CliRunner().invoke(main, ["check", str(path), "--only", only])


def spec(effect, loud):
    text = SPEC.replace("EFFECT", effect).replace(loud, "true")
    return text.replace("NIGHT", "false").replace("DAY", "false")


@pytest.mark.parametrize(
    ("loud", "test", "verdict"),
    [
        ("NIGHT", "phase == night", "violated"),
        ("NIGHT", "dark", "violated"),
        ("DAY", "phase in (setup, night)", "proved"),
        ("DAY", "phase == wait_nod", "violated"),
    ],
)
def test_a_secret_covers_the_asks_of_its_phase(tmp_path, loud, test, verdict):
    text = spec("reveal code", loud) + f"secret s: code from p2 while {test}\n"
    output = checked(tmp_path, text, "secret:s").output
    assert any("secret:s" in line and verdict in line for line in output.splitlines()), output


def test_a_loop_through_an_ask_stays_in_its_phase(tmp_path):
    text = spec("goto night", "NIGHT") + "terminates dawn: phase == night\n"
    assert checked(tmp_path, text, "terminates:dawn").exit_code == 1


@pytest.mark.parametrize(("loud", "code"), [("NIGHT", 0), ("DAY", 1)])
def test_an_excuse_covers_the_asks_of_its_phase(tmp_path, loud, code):
    text = spec("code += 1", loud) + 'known faults "It overflows":\n    when phase == night\n'
    assert checked(tmp_path, text, "faults").exit_code == code


@pytest.mark.parametrize(
    ("lines", "what"),
    [
        ("let n = code\n        wait(false)\n        reveal n", "`n`"),
        ("let n = peek\n        wait(false)\n        reveal n", "`n`"),
        ("if code == 0: wait(false)\n        else: wait(false)", "the choice of this branch"),
    ],
)
def test_check_warns_where_a_secret_is_not_followed(tmp_path, lines, what):
    text = spec("pass", "DAY").replace("wait(false)", lines)
    text += "rule peek: return code\nsecret s: code from p2\n"
    output = checked(tmp_path, text, "faults").output
    assert f"{what} comes from a secret, but `secret:s` stops following it here" in output
