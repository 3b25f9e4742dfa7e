"""Follows a page of the manual as a reader would, and fails where the page is wrong.

A page runs from top to bottom in one folder, which starts with a copy of examples/.

| Block | What happens |
|---|---|
| console | Each `$ ` line runs in a shell. See below |
| rules | With a `game` line, it is compiled with its variants and cases. Otherwise it is parsed |
| python | It runs, in one namespace a page. With `>>>` prompts it is a doctest |
| any other | Nothing |

The lines under a command must match its standard output, or else that and its standard error as
a terminal shows them. `...` matches any text, over any number of lines. A command with no lines
under it need only give a verdict: exit code 0, 1 or 3. `$ echo $?` shows the last exit code.

Comments on the lines before a block mark it:

| Mark | Meaning |
|---|---|
| `<!-- file: NAME -->` | Save the block as that file, and do not run it |
| `<!-- append: NAME -->` | Add it to the end of that file |
| `<!-- edit: NAME -->` | Apply it, a `diff` block whose old lines occur once, to that file |
| `<!-- slow: why -->` | Run it only in the slow set, where the whole page runs again |
| `<!-- not run: why -->` | Only check that its `rulespec` commands and flags exist |
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import click

import cli
from rulespec import load, loads

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

_FENCED = re.compile(r"^((?: *<!--.*-->\n+)*)( *)(`{3,})(\w*)\n((?s:.*?))^\2\3$", re.MULTILINE)
_MARK = re.compile(r"<!-- *(file|append|edit|slow|not run)\b:? *(.*?) *-->")
_COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
_VERDICTS = (0, 1, 3)
_BUG = 4


class Block(NamedTuple):
    place: str
    language: str
    marks: dict[str, str]
    text: str


def blocks_of(page):
    source, blocks = page.read_text(encoding="utf-8"), []
    for found in _FENCED.finditer(source):
        comments, indent, _, language, text = found.groups()
        line = source.count("\n", 0, found.start(5))
        text = re.sub(f"(?m)^{indent}", "", text)
        blocks.append(Block(f"{page.name}:{line}", language, dict(_MARK.findall(comments)), text))
    return blocks


def matches(expected, actual):
    def tidy(text):
        return "\n".join(line.rstrip() for line in text.strip("\n").splitlines()) + "\n"

    # A line of dots may also stand for no lines, and goes with the blank lines around it.
    first, *rest = re.split(r"(?m)\n*^ *\.\.\.\n+|\.\.\.(?!\.)", tidy(expected))
    actual = tidy(actual)
    if not rest or not (actual.startswith(first) and actual[len(first) :].endswith(rest[-1])):
        return actual == first and not rest
    left = actual[len(first) : len(actual) - len(rest[-1])]
    for piece in rest[:-1]:
        if piece not in left:
            return False
        left = left[left.index(piece) + len(piece) :]
    return True


def broken_links(page):
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", _prose(page)):
        path = page.parent / target if target else page
        if not path.exists() or (anchor and anchor not in _anchors(path)):
            yield f"{page.name}: {target}#{anchor}".rstrip("#")


def _prose(page):
    return _FENCED.sub("", page.read_text(encoding="utf-8"))


def _anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", _prose(page))
    return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


class Reader:
    def __init__(self, folder, monkeypatch):
        programs, desk = folder / "bin", folder / "desk"
        shutil.copytree(ROOT / "examples", desk / "examples")
        programs.mkdir()
        runs = {"rulespec": [str(ROOT / "cli.py")], "python": [], "pytest": ["-m", "pytest"]}
        for name, arguments in runs.items():
            line = shlex.join([sys.executable, *arguments])
            (programs / name).write_text(f'#!/bin/sh\nexec {line} "$@"\n')
            (programs / name).chmod(0o755)
        monkeypatch.chdir(desk)
        monkeypatch.setenv("PATH", str(programs), prepend=os.pathsep)
        monkeypatch.setenv("PYTHONPATH", str(ROOT))
        monkeypatch.setenv("COLUMNS", "80")
        self._names, self._exit_code = {"__name__": "page"}, 0

    def follow(self, blocks, *, slow):
        for block in blocks:
            try:
                self._follow(block, slow)
            except Exception as problem:
                problem.add_note(f"in the block at {block.place}")
                raise

    def _follow(self, block, slow):
        marks = block.marks
        assert all(marks.values()), "a mark needs its file or its reason"
        commands = _COMMAND.findall(block.text) if block.language == "console" else []
        assert commands or block.language != "console", "a console block needs a `$ ` line"
        if name := marks.get("file") or marks.get("append") or marks.get("edit"):
            _write(Path(name), block)
        elif "not run" in marks or ("slow" in marks and not slow):
            for command, _ in commands:
                _check_flags(command)
        elif block.language == "rules":
            spec = loads(block.text)
            if _is_whole(block.text):
                spec.validate()
        elif block.language == "python":
            self._python(block)
        else:
            for command, expected in commands:
                self._shell(command, expected)

    def _python(self, block):
        if not block.text.startswith(">>>"):
            exec(compile(block.text, block.place, "exec"), self._names)
            return
        test = doctest.DocTestParser().get_doctest(block.text, {}, block.place, None, None)
        test.globs, complaints = self._names, []
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        runner = doctest.DocTestRunner(verbose=False, optionflags=flags)
        runner.run(test, out=complaints.append, clear_globs=False)
        assert not complaints, "".join(complaints)

    def _shell(self, command, expected):
        done = subprocess.run(
            f"(exit {self._exit_code}); {command}",
            shell=True,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        self._exit_code = done.returncode
        shown = f"$ {command}\n{done.stdout}{done.stderr}(exit code {done.returncode})"
        assert done.returncode != _BUG, shown
        if not expected.replace("...", "").strip():
            assert done.returncode in _VERDICTS and "Traceback" not in done.stderr, shown
            return
        outputs = (done.stdout, done.stderr + done.stdout, done.stdout + done.stderr)
        is_true = any(matches(expected, output) for output in outputs)
        assert is_true, f"{shown}\nbut the page says:\n{expected}"


def _is_whole(text):
    return re.search(r'(?m)^game "', text)


def _write(path, block):
    text = block.text
    if "append" in block.marks:
        text = f"{path.read_text(encoding='utf-8')}\n{text}"
    if "edit" in block.marks:
        lines, earlier = text.splitlines(keepends=True), path.read_text(encoding="utf-8")
        old, new = ("".join(x[1:] or "\n" for x in lines if x[0] != sign) for sign in "+-")
        assert earlier.count(old) == 1, f"{path} must hold this once:\n{old}"
        text = earlier.replace(old, new)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    if path.suffix == ".rules":
        load(path)


def _check_flags(command):
    words = shlex.split(command.replace("\\\n", " "), comments=True)
    if words[0] != "rulespec" or words[1].startswith("-"):
        return
    assert words[1] in cli.main.commands, f"there is no command `{words[1]}`"
    arguments = takewhile(lambda word: word[:1] not in "|<>&;", words[2:])
    try:
        cli.main.commands[words[1]].make_context(words[1], list(arguments))
    except click.UsageError as problem:
        raise AssertionError(f"$ {command}\n{problem.format_message()}") from None
