"""Each command's flags, and its exit code, JSON keys, CSV headings and files."""

import csv
import io
import json
import re
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import polib

from cli import main
from engines import Play

COMMANDS = """list check simulate compare sweep ambiguities study explore faq report translate play
replay new completion"""
FEW = "--games 40 --seed 1 --max-moves 50 --engine reference --jobs 1"
LONG = "--players 2 --with long --read sword_hit=single --set dagger.points=2"
# Run with --json, and again with --csv.
TABLES = f"""
list
list fair.rules --with restful
check duel.rules --all-variants --seed 1 --jobs 1
check flawed.rules --jobs 1 --replays saved
check witnessed.rules --only terminates --jobs 1
check fair.rules --only case --jobs 1
simulate duel.rules {LONG} --from armed --agents random+brave,random {FEW}
simulate duel.rules --coverage --from replays/dealt.json --precision 0.5 {FEW}
simulate flawed.rules {FEW}
compare duel.rules --with long --against no_mercy --skill-games 4 --games 40 --budget 3000 --jobs 1
compare flawed.rules --with flawed_variant.rules --skill-games 0 --budget 0 {FEW}
sweep duel.rules --vary goal=1..3:2 --aim moves=2 {FEW}
ambiguities duel.rules {FEW}
study study.toml --jobs 1
explore duel.rules {LONG}
explore duel.rules --max-states 2
explore flawed.rules
"""
OTHERS = f"""
ambiguities paired.rules --json {FEW}
sweep paired.rules --vary prize=1,2 --json {FEW}
sweep flawed.rules --vary ace.copies=1,2 --json {FEW}
faq duel.rules --json {FEW}
faq flawed.rules --json -o faq.md {FEW}
faq duel.rules --lang duel.de.po -o faq.html {FEW}
report duel.rules --lang de --budget 3000 -o report.html {FEW}
simulate duel.rules --agents search:5,random --games 4 --engine native --jobs 1 --json
sweep duel.rules --vary goal=1,2 -o chart.svg {FEW}
study duel.rules --only length --games 10 --jobs 1 -o results
play duel.rules --agents human,random --seed 1 --from replays/position.json --lang de
replay replays/leak.json --view p2 --whole
replay replays/dealt.json --game duel.rules --step
translate duel.rules --lang fr -o new.po
new mine
list mine.rules
completion bash
completion zsh
completion fish
--version
list missing.rules
check duel.rules --players 9
simulate duel.rules --no-such-flag
replay duel.rules
"""
# Keys whose values follow from the rules, and not from how a play was found or worded.
FACTS = """format title players player_counts with read set verdict known changed vacuous origin
reason default reading option lang from agents seed max_moves partial plays states information_sets
expected_score expected_moves loop check"""


def run(line):
    """As the installed command does."""
    sys.argv, sys.stdin = ["rulespec", *shlex.split(line)], io.StringIO("1\nquit\n")
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()):
        try:
            main()
        except SystemExit as stop:
            return stop.code, output.getvalue()


def keys(value, path):
    """Each path with its type. A list's entries go by name where that tells more."""
    key = path.rpartition(".")[2].removesuffix("[]")
    if key == "replay" and isinstance(value, dict):
        # Which play shows a thing is free to change, so long as it opens.
        Play.load(value)
        value = value | {"plays": [dict.fromkeys(each) for each in value["plays"]]}
    yield path
    if value is not None:
        kind = type(value).__name__
        yield f"{path} is {'number' if kind in ('int', 'float') else kind}"
    if isinstance(value, dict):
        for name, each in value.items():
            yield from keys(each, f"{path}.{name}")
        if "verdict" in value:
            yield f"{path} has {value['name']} {value['verdict']}"
    elif isinstance(value, list):
        for each in value:
            yield from keys(each, f"{path}[]")
    elif key in FACTS.split() and value is not None and not str(value).endswith(".rules"):
        yield f"{path} = {value}"


def observe(line):
    before = set(Path().rglob("*"))
    code, output = run(line)
    yield f"exits with {code}"
    if "--json" in line:
        found = keys(json.loads(output), "")
        # Which games are shipped is no part of this.
        yield from (each for each in found if each and not (line == "list --json" and "=" in each))
    elif "--csv" in line:
        for place, heading in enumerate(next(csv.reader(io.StringIO(output)), [])):
            yield f"column {place} is {heading}"
    for path in sorted(set(Path().rglob("*")) - before):
        if path.suffix != ".json" and "__pycache__" not in path.parts:
            yield f"writes {path.as_posix()}"


def translations():
    return [(e.msgid, e.msgstr or e.msgstr_plural) for e in polib.pofile("duel.de.po")]


for command in COMMANDS.split():
    text = run(f"{command} --help")[1].partition("Options:")[2]
    for names, value in re.findall(r"^  (-[-\w]+(?:(?:,| /) -[-\w]+)*)( \S)?", text, re.MULTILINE):
        for flag in re.findall(r"-[-\w]+", names):
            print(command, "takes", flag, "and a value" if value else "alone")

lines = [f"{line} {form}" for line in TABLES.strip().splitlines() for form in ("--json", "--csv")]
lines += OTHERS.strip().splitlines()
lines += [f"replay {path.as_posix()} --json" for path in sorted(Path("replays").glob("*"))]
for line in lines:
    print("$", line)
    for fact in dict.fromkeys(observe(line)):
        print(" ", fact)

print("$ a check that stays open")
for budget in (2**n for n in range(1, 9)):
    facts = list(observe(f"check deep.rules --only invariant --budget {budget} --jobs 1 --json"))
    if ".checks[].obstacle is dict" in facts:
        break
for fact in dict.fromkeys(facts):
    print(" ", fact)

print("$ the catalogue")
filled = [entry for entry in translations() if entry[1]]
shown = run(f"faq duel.rules --lang de {FEW}")[1] + run("replay replays/case.json --lang de")[1]
for _, text in filled:
    if isinstance(text, str) and max(re.split("{.*?}", text), key=len) in shown:
        print("  shows", text)
print("  is updated, with exit code", run("translate duel.rules --lang de")[0])
print("  loses", [entry for entry in filled if entry not in translations()])
