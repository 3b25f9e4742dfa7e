"""The editors' grammar and the reference keep up with the parser."""

import json
import re
from pathlib import Path

import pytest

from rulespec.diagnostics import Span
from rulespec.lowering.expressions.builtins import every_name
from rulespec.syntax.parsing.notes import NOTE_WORDS
from rulespec.syntax.parsing.parser import DECLARATION_WORDS
from rulespec.syntax.parsing.statements import KEYWORDS
from rulespec.syntax.tokens import scan
from tests.support.snippets import case_failures

ROOT = Path(__file__).parents[4]
PATTERNS = json.loads((ROOT / "editors" / "rulespec.tmLanguage.json").read_text())["patterns"]


def scope_of(word, line):
    """As an editor picks: the leftmost match wins, and then the first pattern."""
    at, target = 0, line.index(word)
    while True:
        found = [(re.compile(p.get("match") or p["begin"]).search(line, at), p) for p in PATTERNS]
        found = [(match, pattern) for match, pattern in found if match and match.start() <= target]
        if not found:
            return None
        match, pattern = min(found, key=lambda pair: pair[0].start())
        if match.end() > target:
            groups = pattern.get("captures") or pattern.get("beginCaptures") or {"0": pattern}
            names = (s["name"] for n, s in groups.items() if target in range(*match.span(int(n))))
            return next(names).removesuffix(".rulespec")
        at = match.end()


@pytest.mark.parametrize(
    ("words", "line", "scope"),
    [
        (DECLARATION_WORDS, "{} name", "storage.type"),
        (KEYWORDS, "    {} x", "keyword.control"),
        ({*KEYWORDS} - {"for"}, "    {} = 1", None),
        (NOTE_WORDS, '    {} "text"', "keyword.other.note"),
        (every_name(), "    x = {}(y)", "support.function"),
        (["rule", "action"], "    replace {} name:", "storage.type"),
        (["unseen"], "    {} action name:", "storage.type"),
        (["if"], '    require x else "# {}"', "string.quoted.double"),
        (["sheet", "encoding"], 'pieces Card from "a" {} 「b」', "keyword.other"),
        (NOTE_WORDS, "    {} 「text」", "keyword.other.note"),
        (["if"], "    end \uff03 {}", "comment.line.number-sign"),
        (["if"], '    end # "{}"', "comment.line.number-sign"),
    ],
)
def test_highlighting(words, line, scope):
    assert {scope_of(word, line.format(word)) for word in words} == {scope}


@pytest.mark.parametrize("start", ["game", "    say", "    source"])
@pytest.mark.parametrize("inside", ["Card #1 Z", "a {0}b {0}#c{1}{1} Z"])
@pytest.mark.parametrize(
    "quotes", ['""', "“”", "””", "„“", "\uff02\uff02", "「」", "『』", "«»", '「"', '"”']
)
def test_a_text_is_a_string_just_as_far_as_the_lexer_takes_it(start, inside, quotes):
    inner = quotes if quotes in ("“”", "「」", "『』", "«»") else "()"
    line = f"{start} {quotes[0]}{inside.format(*inner)}{quotes[1]} 77 # remark"
    assert [n.kind for n in scan(Span("", 1, 1, len(line), line))] == ["name", "string", "number"]
    assert [scope_of(word, line) for word in ("#", "Z", "77", "remark")] == [
        "string.quoted.double",
        "string.quoted.double",
        "constant.numeric",
        "comment.line.number-sign",
    ]


def test_the_reference_covers_every_word():
    code = " ".join(
        re.findall(r"```.*?```|`[^`]*`", (ROOT / "docs" / "language.md").read_text(), re.S)
    )
    assert {*DECLARATION_WORDS, *KEYWORDS, *NOTE_WORDS, *every_name()} <= set(
        re.findall(r"\w+", code)
    )


def test_the_example_in_the_reference_works():
    text = re.search(r"```rules\n(game .*?)```", (ROOT / "docs" / "language.md").read_text(), re.S)[
        1
    ]
    assert case_failures(text) == {}
