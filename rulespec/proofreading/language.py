"""A language's data file, compiled: its cues, numbers and common words."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import snowballstemmer

from rulespec.proofreading.senses import Strength

_FOLDER = files(__package__).joinpath("languages")
_QUOTES = {"\u2019": "'", "\u2018": "'", "\n": " "}
_BELOW_A_HUNDRED = re.compile("(?:([二三四五六七八九])?(十))?([零一二三四五六七八九])?")
_WORD_END = r"(?:(?![^\W\d])|(?<![^\W\d]))"


@dataclass(frozen=True)
class Pattern:
    """`name` is a sense, or the value of a number."""

    name: str
    strength: Strength
    regex: re.Pattern[str]


@dataclass(frozen=True)
class Doubt:
    """A cue that leaves two readings, `unless` the sentence (or one `nearby`) settles it."""

    name: str
    cue: re.Pattern[str]
    unless: re.Pattern[str] | None
    nearby: bool


def codes() -> list[str]:
    return sorted(each.name.removesuffix(".toml") for each in _FOLDER.iterdir())


@cache
def language(code: str) -> "Language":
    return Language(code, tomllib.loads(_FOLDER.joinpath(f"{code}.toml").read_text("utf-8")))


class Language:
    """`meanings` gives each common word's English stems, through which any two languages meet."""

    def __init__(self, code: str, data: dict[str, Any]) -> None:
        self.code, self.data = code, data
        self.is_spaced = "stemmer" in data
        self._folded = _QUOTES | {pair[0]: pair[1] for pair in data.get("variants", "").split()}
        self._forms = dict(pair.split(":") for pair in data.get("forms", "").split())
        self._simplify: Callable[[str], str] = str
        if self.is_spaced:
            self._stem = cache(snowballstemmer.stemmer(data["stemmer"]).stemWord)
        else:
            from opencc import OpenCC

            self._simplify = OpenCC("t2s").convert
        self.stop = frozenset(self.fold(data["stop"]).split())
        self.numeral = re.compile(rf"\d+|{self._any_of(data['numeral']).pattern}")
        self.clause = self._pattern("clause")
        self.subject = self._pattern("subject")
        self.possessive = self._pattern("possessive")
        self.article = self._pattern("article", ending=True)
        self.sole = self._pattern("sole", ending=True)
        self.verb = self._pattern("verb", ending=True)
        self.before_noun = self._pattern("before_noun")
        self.counter = self._pattern("counter")
        self.modifier = self._pattern("modifier")
        self.person = self._pattern("person")
        self.described = self._pattern("described")
        self.giver = self._any_of(data.get("giver", "(?!)"))
        self.receiver = self._any_of(data.get("receiver", "(?!)"))
        self.measure = self._pattern("measure")
        self.particles = {
            each for each in self.stop if not (self.measure.match(each) or self.numeral.match(each))
        }
        self.condition = self._pattern("condition")
        self.passive = self._pattern("passive")
        self.finite = self._pattern("finite")
        self.note = self._pattern("note")
        self.remark = self._pattern("remark")
        numbers = dict(data["numbers"])
        self.numbers = [Pattern("", Strength.FAINT, self._any_of(numbers.pop("none")))] + [
            Pattern(value, Strength[strength.upper()], self._any_of(patterns))
            for strength, values in numbers.items()
            for value, patterns in values.items()
        ]
        self.cues = [
            Pattern(sense, Strength[strength.upper()], self._any_of(patterns))
            for sense, strengths in data["cues"].items()
            for strength, patterns in strengths.items()
        ]
        self.meanings: dict[str, set[str]] = defaultdict(set)
        for english, words in data.get("words", {}).items():
            stems = set(map(language("en").stem, english.split()))
            for word in self.fold(words).split():
                self.meanings[self.stem(word)] |= stems

    def doubts(self) -> list[Doubt]:
        return [
            Doubt(
                name,
                self._any_of(entry["cue"]),
                self._any_of(entry["unless"]) if "unless" in entry else None,
                entry.get("nearby", False),
            )
            for name, entry in self.data["doubts"].items()
        ]

    def settles(self, doubt: str, text: str) -> bool:
        """Whether the text speaks to it, by its `unless` or its entry in `[settled]`."""
        patterns = self.data["settled"].get(doubt) or self.data["doubts"].get(doubt, {}).get(
            "unless"
        )
        return bool(patterns and self._any_of(patterns).search(self.fold(text)))

    def fold(self, text: str) -> str:
        """In lower case, narrow forms and one script. Each character keeps its place."""
        for character in set(text) - self._folded.keys():
            plain = unicodedata.normalize("NFKC", character).lower()
            plain = plain if plain.isascii() else self._simplify(plain)
            self._folded[character] = plain if len(plain) == 1 else character
        return "".join(map(self._folded.__getitem__, text))

    def stem(self, word: str) -> str:
        return str(self._stem(self._forms.get(word, word))) if self.is_spaced else word

    def value(self, numeral: str) -> str | None:
        """In digits."""
        if numeral.isdecimal():
            return numeral.lstrip("0") or "0"
        try:
            if self.is_spaced:
                from text_to_num import text2num

                return str(text2num(numeral, self.code))
            # The library takes a third of a second to load, and most books count below a hundred.
            if small := _BELOW_A_HUNDRED.fullmatch(numeral.replace("两", "二")):
                tens, ten, ones = (int(unicodedata.numeric(n)) if n else 0 for n in small.groups())
                return str((tens or 1) * ten + ones)
            if len(numeral) == 1:
                return f"{unicodedata.numeric(numeral):g}"
            if len(numeral) == 2 and set(numeral).isdisjoint("十廿卅百千"):
                return None  # 三四 is "three or four".
            from cn2an import cn2an

            return f"{cn2an(numeral, 'smart'):g}"
        except (ValueError, KeyError):
            return None

    def _pattern(self, key: str, *, ending: bool = False) -> re.Pattern[str]:
        """With `ending`, it must reach the end of what is searched."""
        pattern = self._expanded(self.data.get(key, "(?!)"))
        return re.compile(rf"(?:{pattern})\Z" if ending else pattern)

    def _expanded(self, pattern: str) -> str:
        pattern = pattern.replace("#", f"({self.data['numeral']})")
        pattern = re.sub(r"(?<!\\)\((?!\?)(?![^\[\]]*\])", "(?:", pattern)
        # A gap stays within its sentence, and is short, or a long line would take quadratic time.
        pattern = pattern.replace("[^", r"[^\n").replace("]*", "]{0,80}").replace(r"\s*", " ?")
        pattern = pattern.replace("«", "(").replace("»", ")")
        return "".join(each if each.isascii() else self.fold(each) for each in pattern)

    def _any_of(self, patterns: str) -> re.Pattern[str]:
        parts = re.split(r"(?<!\\), |\n", patterns.strip())
        # Of two that start alike, the longer must be tried first.
        parts.sort(key=lambda part: -len(re.sub(r"\(\?.*|\[.*?\]", "_", part)))
        either = self._expanded("|".join(parts))
        if self.is_spaced:
            return re.compile(rf"\b(?! )(?:{either}){_WORD_END}", re.MULTILINE)
        return re.compile(either, re.MULTILINE)
