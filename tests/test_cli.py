"""The command line as a script meets it: keys, exit codes and streams."""

import csv
import json
import os
import select
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

import cli
from rulespec import catalogue, load
from tests.support.studies import DUEL, EXAMPLES, interrupting

ROOT = Path(__file__).parent.parent
CROW_TOSS = shlex.quote(str(EXAMPLES / "crow_toss.rules"))
FEW = f"{CROW_TOSS} --games 40 --engine reference"
ESTIMATE = {"value", "low", "high"}


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))


def run(line, code=0, **options):
    result = CliRunner().invoke(cli.main, shlex.split(line), **options)
    assert result.exit_code == code, result.output
    return result


def document(line, code=0):
    found = json.loads(run(f"{line} --json", code).stdout)
    assert found["format"] == 1
    return found


def command(line):
    return [sys.executable, str(ROOT / "cli.py"), *shlex.split(line)]


def test_list_names_each_shipped_game_as_its_spec_does():
    specs = {name: load(name) for name in catalogue.shipped()}
    assert document("list")["games"] == [
        {"name": name, "title": spec.game().title, "player_counts": list(spec.player_counts())}
        for name, spec in specs.items()
    ]


def test_list_shows_a_games_choices():
    text = run(f"list {CROW_TOSS} --read uneven_split=all_discarded").stdout
    assert all(part in text for part in ("small_toss", "= all_discarded *", "toss_size"))
    assert document(f"list {CROW_TOSS} --with small_toss")["options"][0]["value"] == "2"


@pytest.mark.parametrize("line", ["--help", "list", f"list {CROW_TOSS}"])
def test_the_quick_commands_import_nothing_heavy(line):
    python, *rest = command(line)
    imports = subprocess.run([python, "-X", "importtime", *rest], capture_output=True, check=True)
    loaded = {each.rpartition("|")[2].strip() for each in imports.stderr.decode().split("\n")}
    assert "click" in loaded
    assert not loaded & {"numpy", "scipy", "z3", "hypothesis", "matplotlib", "jinja2", "tqdm"}


def test_simulate_has_the_fixed_keys_and_says_how_it_was_run():
    found = document(f"simulate {FEW} --players 3 --seed 7")
    assert {"unfinished", "play_seconds", "metrics", "assumed"} <= set(found)
    assert [set(each) for each in found["win_rate"] + found["mean_score"]] == [ESTIMATE] * 6
    assert set(found["moves"]) == ESTIMATE
    how = [found[key] for key in ("games", "engine", "agents", "seed")]
    assert how == [40, "reference", ["random"] * 3, 7]


def test_games_that_never_finish_leave_no_estimate():
    found = document(f"simulate {FEW} --max-moves 1")
    assert (found["unfinished"], found["moves"]) == (40, dict.fromkeys(ESTIMATE))


@pytest.mark.parametrize("limit", ["--max-moves 1", "--games 1"])
@pytest.mark.parametrize(
    "line",
    [
        f"simulate {FEW}",
        f"compare {FEW} --with small_toss --budget 0",
        f"sweep {FEW} --vary toss_size=1..2",
        f"ambiguities {FEW} --budget 0 --players 3",
    ],
)
def test_too_few_games_still_give_a_result_in_every_form(line, limit):
    texts = [run(f"{line} {limit} {form}").stdout for form in ("", "--json", "--csv")]
    assert all(text and "nan" not in text.lower() and " inf" not in text for text in texts)


@pytest.mark.parametrize(
    ("flags", "base", "variant"),
    [
        ("--with small_toss", ([], {}), (["small_toss"], {})),
        (
            "--with small_toss --against kind_scarecrow",
            (["kind_scarecrow"], {}),
            (["small_toss"], {}),
        ),
        ("--set toss_size=1", ([], {}), ([], {"toss_size": "1"})),
        (
            "--with kind_scarecrow --set toss_size=1",
            ([], {"toss_size": "1"}),
            (["kind_scarecrow"], {"toss_size": "1"}),
        ),
    ],
)
def test_which_games_are_compared(flags, base, variant):
    found = document(f"compare {FEW} {flags} --budget 0")
    assert [(found[side]["with"], found[side]["set"]) for side in ("base", "variant")] == [
        base,
        variant,
    ]
    change = found["variant"]["moves"]["value"] - found["base"]["moves"]["value"]
    assert found["difference"]["moves"]["value"] == pytest.approx(change)


def test_a_house_rule_file_against_a_shipped_game():
    Path("my_rule.rules").write_text('variant rich "Rich sets":\n    set set_points = 30\n')
    line = "compare barnyard-roundup --with my_rule.rules --games 300 --skill-games 0 --budget 0"
    text = run(line).stdout
    assert "Scores rise" in text
    assert "Rests on assumed data" in text


def test_ambiguities_has_the_fixed_keys_and_its_replays_open():
    line = f"ambiguities {FEW} --budget 0"
    (entry,) = document(line)["ambiguities"]
    assert not Path("rulespec-replays").exists()
    facts = [entry[key] for key in ("name", "reading", "players", "verdict", "breaks")]
    assert facts == ["uneven_split", "all_discarded", 3, "differs", []]
    figures = ("games_affected", "winner_changed", "win_rate_difference")
    assert all(set(entry[key]) == ESTIMATE for key in figures)
    Path("cut.json").write_text(json.dumps(entry["replay"]))
    told = next(each for each in run(line).stdout.split("\n") if "rulespec replay" in each)
    both = run(told.partition("rulespec ")[2]).stdout
    assert both == run("replay cut.json").stdout
    assert both.index("each rival gets 1") < both.index("each rival gets 0")


def test_explore_gives_exact_text_or_exit_3():
    found = document(f"explore {shlex.quote(str(EXAMPLES / 'kuhn_poker.rules'))}")
    assert [found[key] for key in ("plays", "expected_score")] == [30, ["1/8", "-1/8"]]
    assert document("explore barnyard-roundup", 3)["reason"] == "too_large"


def test_a_fault_is_exit_1_with_a_story_and_a_replay():
    Path("frail.rules").write_text(DUEL.replace("rolled += 1", "rolled += 2 * die"))
    text = run("simulate frail.rules --games 30 --engine reference", 1).stdout
    (saved,) = Path("rulespec-replays").iterdir()
    assert all(part in text for part in ("Player 1: throw", "frail.rules:11", str(saved)))
    assert "frail.rules:11" in run(f"replay {saved}").stdout
    assert document("check frail.rules --only faults", 1)["checks"][0]["verdict"] == "violated"


@pytest.mark.parametrize(
    ("line", "heading"),
    [
        ("list", "Game"),
        (f"list {CROW_TOSS}", "kind"),
        (f"check {CROW_TOSS} --only case", "name"),
        (f"simulate {FEW} --coverage", "kind"),
        (f"explore {CROW_TOSS}", "seat"),
        (f"compare {FEW} --with small_toss --budget 0", "figure"),
        (f"sweep {FEW} --vary toss_size=1..2", "toss_size"),
        (f"ambiguities {FEW} --budget 0", "name"),
    ],
)
def test_every_table_comes_as_csv(line, heading):
    headers, *rows = csv.reader(run(f"{line} --csv").stdout.splitlines())
    assert headers[0] == heading
    assert {len(row) for row in rows} == {len(headers)}


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("simlate", "did you mean `simulate`"),
        ("simulate barnyard-rondup", "did you mean `barnyard-roundup`"),
        ("simulate missing.rules", "there is no file"),
        (f"simulate {CROW_TOSS} --gmes 3", "did you mean `--games`"),
        (f"simulate {CROW_TOSS} --games many", "not a whole number"),
        (f"simulate {CROW_TOSS} --games", "requires an argument"),
        (f"simulate {CROW_TOSS} --engine nativ", "did you mean `native`"),
        (f"simulate {CROW_TOSS} --with smal_toss", "did you mean `small_toss`"),
        (f"simulate {CROW_TOSS} --agents serch", "did you mean `search`"),
        (f"simulate {CROW_TOSS} --players 0", "did you mean 2"),
        (f"simulate {CROW_TOSS} --precision nan", "out of range"),
        (f"simulate {CROW_TOSS} --json --csv", "choose one"),
        (f"simulate {CROW_TOSS} --from nowhere.json", "there is no file"),
        (f"check {CROW_TOSS} --budget nan", "--budget"),
        (f"compare {CROW_TOSS}", "nothing to compare"),
        (f"compare {CROW_TOSS} --against smal_toss", "--against smal_toss"),
        (f"sweep {CROW_TOSS}", "--vary"),
        (f"sweep {CROW_TOSS} --vary toss_size=1..2 -o chart.txt", "did you mean `chart.svg`"),
        (f"sweep {CROW_TOSS} --vary toss_size=1..2 --aim move=3", "did you mean `moves`"),
        (f"ambiguities {CROW_TOSS} --only uneven", "did you mean `uneven_split`"),
        ("list --players 3", "needs a GAME"),
        ("help", "rulespec --help"),
        ("check cards.csv", "name the .rules file"),
        (f"simulate {CROW_TOSS} --variant small_toss", "did you mean `--with`"),
        (f"simulate {CROW_TOSS} --with a,b", "did you mean `--with a --with b`"),
        (f"simulate {CROW_TOSS} --with toss_size=2", "did you mean `--set toss_size=2`"),
        (f"simulate {CROW_TOSS} --with uneven_split", "did you mean `--read uneven_split=...`"),
        (f"simulate {CROW_TOSS} --with HOUSE.RULES", "there is no file"),
        (f"sweep {CROW_TOSS} --vary crow.points=1-3", "did you mean `crow.points=1..3`"),
        (f"sweep {CROW_TOSS} --vary players=2..3", "with --players"),
    ],
)
def test_bad_input_is_exit_2_with_a_hint_and_no_traceback(line, hint):
    result = run(line, 2)
    assert hint in result.stderr
    assert (result.stdout, "Traceback" in result.stderr) == ("", False)


def test_a_bug_of_ours_is_exit_4(monkeypatch):
    monkeypatch.setattr("reports.commands.shipped.shipped_games", lambda: 1 // 0)
    assert "This is a bug in rulespec" in run("list", 4).stderr


def test_ctrl_c_with_nothing_to_show_is_exit_130(monkeypatch):
    monkeypatch.setattr("reports.commands.shipped.shipped_games", lambda: interrupting(0)(0, 0))
    assert "Interrupted" in run("list", 130).stderr


def test_a_specs_text_cannot_steer_the_terminal():
    Path("sly.rules").write_text(DUEL.replace("Duel", "Du\u202eel"), encoding="utf-8")
    result = CliRunner().invoke(cli.main, ["list", "sly.rules"])
    assert "\\u202e" in result.output
    assert "\u202e" not in result.output


def test_a_terminal_that_is_not_utf8_gets_escapes_but_csv_stays_utf8(monkeypatch):
    Path("wide.rules").write_text(DUEL.replace("Pips", "點數"), encoding="utf-8")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert rb"\u9ede" in subprocess.check_output(command("list wide.rules"))
    assert "點數".encode() in subprocess.check_output(command("list wide.rules --csv"))


@pytest.mark.parametrize("line", ["list", "--help"])
def test_a_closed_pipe_is_no_error(line):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(command(line), stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_long_run_shows_progress_and_ctrl_c_prints_the_results_so_far():
    ours, theirs = os.openpty()
    with subprocess.Popen(
        command(f"simulate {CROW_TOSS} --games {10**12} --jobs 1 --json"),
        stdout=subprocess.PIPE,
        stderr=theirs,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(theirs)
        shown = b""
        try:
            while b"1,000,000,000,000" not in shown:
                assert select.select([ours], [], [], 120)[0], "no progress bar came"
                shown += os.read(ours, 1000)
        finally:
            process.send_signal(signal.SIGINT)
        found = json.loads(process.communicate()[0])
    os.close(ours)
    assert (process.returncode, found["partial"]) == (130, True)
    assert 0 < found["games"] < 10**12


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_stops_a_check(jobs, tmp_path, monkeypatch):
    monkeypatch.setenv("RULESPEC_CACHE", str(tmp_path / "fresh"))
    with subprocess.Popen(
        command(f"check cheaty-mages --players 6 --jobs {jobs}"),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not (tmp_path / "fresh" / "native").exists() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert process.communicate() == (b"", b"\nInterrupted.\n")
    assert process.returncode == 130


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("amb", "ambiguities"),
        ("simulate barn", "barnyard-roundup"),
        (f"compare {CROW_TOSS} --with sm", "small_toss"),
        (f"simulate {CROW_TOSS} --players 3 --read uneven_split=a", "uneven_split=all_discarded"),
        (f"check {CROW_TOSS} --only case:", "case:uneven_three"),
        (f"ambiguities {CROW_TOSS} --only un", "uneven_split"),
        (f"sweep {CROW_TOSS} --vary cr", "crow.copies="),
    ],
)
def test_the_shell_completes_names_from_the_spec(typed, offered):
    words = {"COMP_WORDS": f"rulespec {typed}", "COMP_CWORD": str(len(shlex.split(typed)))}
    result = run("", env={"_RULESPEC_COMPLETE": "bash_complete", **words})
    assert result.stdout.split() == [f"plain,{offered}"]


def test_the_manual_names_every_command_and_flag():
    manual = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    for name, each in cli.main.commands.items():
        assert f"rulespec {name}" in manual
        flags = [p.opts[0] for p in each.params if p.param_type_name == "option"]
        assert [flag for flag in flags if f"`{flag}" not in manual] == [], name
