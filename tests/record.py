"""A record of what each command prints, to hold a change that should alter nothing.

`python -m tests.record FOLDER [PATTERN]...` writes a file for each entry whose name matches a
pattern, such as `kuhn*` or `*.faq`. Make one before the change and one after, and `diff -r` them.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from fnmatch import fnmatch
from pathlib import Path

ROOT = Path(__file__).parents[1]
SHIPPED = ("barnyard-roundup", "burger-boss", "castle-nightingale", "cheaty-mages", "ninja-taisen")
LOWERED = """
import sys
from hashlib import sha256
from rulespec import Configuration, load
from rulespec.ir.printer import game_text
spec = load(sys.argv[1])
each = [Configuration(players=count) for count in spec.player_counts()]
each += [Configuration(variants=[variant.name]) for variant in spec.variants]
for configuration in each:
    text = game_text(spec.game(configuration))
    print(configuration.flags, sha256(text.encode()).hexdigest())
"""
TIMES = re.compile(r'(?<="play_seconds": )[\d.e-]+|[\d.,]+(?= s\b| games a second)')


def in_both_forms(command):
    return [command, f"{command} --json"]


def entries():
    """Each entry's name, and its commands, which run in one folder."""
    from rulespec import load

    yield "all.list", [*in_both_forms("list"), "--help", "new mine", "check mine.rules"]
    study = "study castle-nightingale --games 20 --only guard"
    yield "castle-nightingale.study", in_both_forms(study)
    examples = [f"examples/{path.name}" for path in sorted((ROOT / "examples").glob("*.rules"))]
    for game in (*examples, *SHIPPED):
        spec, name = load(game if game in SHIPPED else ROOT / game), Path(game).stem
        at = f"{game} --players {min(spec.player_counts())}"
        lang = "zh-TW" if game in SHIPPED else "en"
        yield f"{name}.list", [*in_both_forms(f"list {game}"), f"lowered {game}"]
        yield f"{name}.translate", [f"translate {game} --lang de -o de.po"]
        yield f"{name}.check", [*in_both_forms(f"check {at}"), "replays"]
        yield f"{name}.explore", in_both_forms(f"explore {at} --max-states 6000")
        yield f"{name}.play", [f"play {at} --seed 1 --agents random --lang {lang}", "replays"]
        yield (
            f"{name}.simulate",
            [
                *in_both_forms(f"simulate {at} --games 500 --seed 1 --coverage"),
                f"simulate {at} --games 3 --engine reference --max-moves 200 --csv",
                f"simulate {at} --games 4 --agents search:10 --max-moves 200 --json",
            ],
        )
        for variant in spec.variants[:1]:
            flags = f"--with {variant.name} --games 300 --skill-games 0 --budget 0"
            yield f"{name}.compare", in_both_forms(f"compare {at} {flags}")
        if name == "crow_toss" or game == "barnyard-roundup":
            vary = "crow.copies=4..5" if game in SHIPPED else "goal=3..4"
            yield f"{name}.sweep", in_both_forms(f"sweep {at} --vary {vary} --games 300")
        budget = " --budget 0" * (game in SHIPPED)
        judged = in_both_forms(f"ambiguities {at} --games 100{budget}")
        yield f"{name}.ambiguities", [*judged, "replays"]
        faq = f"faq {at} --games 200"
        yield f"{name}.faq", [f"{faq} --json -o faq.md", f"{faq} --lang {lang} -o faq.html"]
        if game not in SHIPPED[1:]:
            yield f"{name}.report", [f"report {at} --games 100 -o report.html"]


def printed(command, folder):
    if command == "replays":
        saved = sorted(path.relative_to(folder) for path in folder.glob("rulespec-replays/*"))[:3]
        return "".join(printed(c, folder) for s in saved for c in in_both_forms(f"replay {s}"))
    word, *rest = shlex.split(command)
    arguments = ["-c", LOWERED, *rest] if word == "lowered" else ["-m", "cli", word, *rest]
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT), "COLUMNS": "100"},
        input="1\n1\nwhy\n1\n2\nundo\n1\n1\n1\n1\nsave\nquit\n",
        capture_output=True,
        encoding="utf-8",
    )
    return f"$ {command}\n{done.stdout}{done.stderr}[exit {done.returncode}]\n"


def recorded(commands):
    with tempfile.TemporaryDirectory() as place:
        folder = Path(place)
        shutil.copytree(ROOT / "examples", folder / "examples")
        text = "".join(printed(command, folder) for command in commands)
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.parent.name != "examples":
                text += f"> {path.relative_to(folder)}\n{path.read_text(encoding='utf-8')}"
    for path in (place, os.path.relpath(ROOT, place), str(ROOT)):
        text = text.replace(path, "…")
    return TIMES.sub("…", text)


if __name__ == "__main__":
    into = Path(sys.argv[1])
    into.mkdir(parents=True, exist_ok=True)
    for entry, commands in entries():
        if any(fnmatch(entry, pattern) for pattern in sys.argv[2:] or "*"):
            began = time.monotonic()
            (into / entry).write_text(recorded(commands), encoding="utf-8")
            print(f"{entry}: {time.monotonic() - began:.0f} s")
