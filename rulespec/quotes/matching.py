"""Finding a quote among sentences, however either is wrapped, punctuated or marked up."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property

_UNSPACED = "\u0e00-\u0eff\u3041-\u30fa\u3400-\u9fff\U00020000-\U0003ffff"
# Signs count where they bear on a number, since "-1", "1.5" and "2+" are not "1", "15" and "2".
_WORD = re.compile(
    rf"[{_UNSPACED}]|(?:(?<![0-9A-Za-z])-)?[0-9]+(?:[.,/][0-9]+)*"
    rf"|(?:[^\W\d_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963])+(?:'[a-z]+)?"
    r"|[+%<>=\xd7\u2264\u2265]|\d"
)
_MARKUP = re.compile(r"(?<=\])\([^()]*\)|</?[a-z]+ ?/?>|[*_`\xad\u200b]")
_PLAIN = dict.fromkeys((0x2018, 0x2019), "'") | dict.fromkeys([*range(0x2010, 0x2015), 0x2212], "-")
_STOP = re.compile(r"[\"'”»」』)\s]*[.!?。](?![0-9])")
_ENDS_IN_A_STOP = re.compile(r"(?<!\.)[.!?。][\"'”»」』)\s]*$")
_BETWEEN_SENTENCES = re.compile(r"(?<=[^.\d][.!?])\s+(?=[^a-z])|(?<=\d\.)\s+(?=[A-Z])|(?<=。)")
_LIST_NUMBER = re.compile(r"^\s*(?:\d{1,3}[.)、](?!\d)|-\s)\s*(?=\S)")
_LEFT_OUT = re.compile(r"\[?\.{3,}\]?")
_CANDIDATES = 12
_LEAST_LIKENESS = 0.3


def _plain(text: str) -> str:
    return _MARKUP.sub("", unicodedata.normalize("NFKC", text).translate(_PLAIN))


def words(text: str) -> list[str]:
    return [each.casefold() for each in _WORD.findall(_plain(text))]


def _key(word: str) -> str:
    """Words run together, so that a lost space or hyphen is no change. Numbers must not."""
    return f"{word}|" if word[-1].isdigit() else word


def folded(text: str) -> str:
    """The same for two texts that differ only in their typing."""
    return "".join(map(_key, words(text)))


def sentences_in(quote: str) -> list[str]:
    parts = _BETWEEN_SENTENCES.split(_LIST_NUMBER.sub("", quote))
    return [each.strip() for each in parts if words(each)]


class Finder:
    """It gives sentences by their positions in `texts`."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._words: list[list[str]] = []
        # All are offsets in the keys of the words, run together.
        self._starts: list[int] = []
        self._edges, self._stops, self._small = {0}, set[int](), set[int]()
        keys, at = [], 0
        for text in map(_plain, texts):
            self._starts.append(at)
            self._words.append([])
            for word in _WORD.finditer(text):
                if word[0][0].islower() and self._words[-1]:
                    self._small.add(at)
                self._words[-1].append(word[0].casefold())
                keys.append(_key(self._words[-1][-1]))
                self._edges.add(at := at + len(keys[-1]))
                if _STOP.match(text, word.end()):
                    self._stops.add(at)
            self._stops.add(at)
        self._text, self._breaks = "".join(keys), {*self._starts, at}

    def places(self, quote: str) -> list[range]:
        """Each run of sentences that holds it. Where it is all of some, only those."""
        plain = _plain(quote).strip()
        found = [*self._stretches(plain)] or [*self._stretches(_LIST_NUMBER.sub("", plain))]
        whole = [each for each in found if set(each) <= self._breaks]
        runs = (range(self._at(start), self._at(end - 1) + 1) for start, end in whole or found)
        return list(dict.fromkeys(runs))

    def _at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def _stretches(self, quote: str) -> Iterator[tuple[int, int]]:
        """A quoted full stop counts, so that a clause which an edition adds is noticed."""
        first, *rest = [*filter(None, map(folded, _LEFT_OUT.split(quote)))] or [""]
        is_ended = bool(_ENDS_IN_A_STOP.search(quote))
        is_whole = is_ended and quote.lstrip("\"'“(")[:1].isupper()
        for start in self._occurrences(first, 0, len(self._text)) if first else ():
            end: int | None = start + len(first)
            following = self._at(start + len(first) - 1) + 1
            limit = self._starts[following] if following < len(self._starts) else len(self._text)
            for part in rest:
                at = None if end is None else next(self._occurrences(part, end, limit), None)
                end = None if at is None else at + len(part)
            is_cut = (is_ended and end not in self._stops) or (is_whole and start in self._small)
            if end is not None and not is_cut:
                yield start, end

    def _occurrences(self, key: str, start: int, end: int) -> Iterator[int]:
        while (start := self._text.find(key, start, end)) >= 0:
            if start in self._edges and start + len(key) in self._edges:
                yield start
            start += 1

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number, own in enumerate(self._words):
            for word in set(own):
                found[word].append(number)
        return found

    def nearest(self, quote: str) -> int | None:
        """The sentence that it most likely became, if any is much like it."""
        wanted, shared = words(quote), Counter[int]()
        for holders in (self._holders.get(word, ()) for word in dict.fromkeys(wanted)):
            shared.update(dict.fromkeys(holders, 10**6 // max(len(holders), 1)))

        def likeness(number: int) -> float:
            """Mostly of the quote, which may be only a part."""
            matcher = SequenceMatcher(None, wanted, self._words[number], autojunk=False)
            same = sum(block.size for block in matcher.get_matching_blocks())
            return (2 * same / len(wanted) + matcher.ratio()) / 3

        best = max((n for n, _ in shared.most_common(_CANDIDATES)), key=likeness, default=None)
        return best if best is not None and likeness(best) >= _LEAST_LIKENESS else None
