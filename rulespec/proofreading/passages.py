"""A sentence as the proofreader sees it: its cues, and the words that carry its content."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, groupby

from rulespec.proofreading.language import Language, Pattern
from rulespec.proofreading.senses import SENSES, Strength
from rulespec.rulebooks.sentences import Sentence

Keys = frozenset[str]

LEARNED = "="  # It starts the key of a pair that the two texts show.
HAN = re.compile("[\u3400-\u9fff]+")
_LETTERS = re.compile(r"[^\W\d_\u3400-\u9fff]{2,}")
_THOUSANDS = re.compile(r"(?<![\d,.])\d{1,3}(?:[,.\u202f\xa0]\d{3})+(?![\d,])")
_BRACKETED = re.compile(r"[(\[【][^()\[\]【】]*[)\]】]")
_LONGEST_WORD = 6
_SHORTEST_PART = 4  # Of a compound word.
_WORDS_GOVERNED = 3
_LONGEST_OPENING = 7


@dataclass(frozen=True)
class Word:
    """Two words may translate each other if they share one of their `keys`."""

    start: int
    end: int
    stem: str
    keys: Keys


@dataclass(eq=False)
class Passage:
    """`text` is the sentence, folded. `keys` also has those of words within other words."""

    sentence: Sentence
    language: Language
    text: str
    breaks: list[int] = field(default_factory=list)
    cues: list["Cue"] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    keys: Keys = frozenset()
    previous: "Passage | None" = None
    is_opening: bool = False

    def clause(self, at: int) -> tuple[int, int]:
        index = bisect_right(self.breaks, at)
        return self.breaks[index - 1], self.breaks[min(index, len(self.breaks) - 1)]

    def is_aside(self, at: int) -> bool:
        """In brackets, or in a clause that chats."""
        is_bracketed = any(m.start() < at < m.end() for m in _BRACKETED.finditer(self.text))
        return is_bracketed or bool(self.language.remark.search(self.text, *self.clause(at)))

    def follows_article(self, at: int, *, directly: bool = False) -> bool:
        """An adjective may come between, unless it must follow `directly`."""
        start = self.text.rfind(" ", 0, max(0, at - 1)) + 1 if directly else max(0, at - 25)
        return bool(self.language.article.search(self.text, start, at))

    def between(self, start: int, end: int) -> list[Word]:
        first, last = (bisect_left(self.words, at, key=lambda w: w.start) for at in (start, end))
        return self.words[first:last]


@dataclass(frozen=True, eq=False)
class Cue:
    """A number's sense is `number`, and it has a `value`.

    Its words are looked up once, so ask for them only after the last `find_words`.
    """

    passage: Passage
    start: int
    end: int
    sense: str
    strength: Strength
    value: str = ""

    @property
    def text(self) -> str:
        return self.passage.sentence.text[self.start : self.end].strip()

    @cached_property
    def words(self) -> list[Word]:
        return [w for w in self.passage.words if w.start < self.end and self.start < w.end]

    @cached_property
    def context(self) -> list[Word]:
        """The words of its clause."""
        return self.passage.between(*self.passage.clause(self.start))

    @cached_property
    def scope(self) -> list[Word]:
        """The words that it governs."""
        ends = [self.passage.clause(self.start)[1]]
        if self.value:
            numbers = (
                cue for cue in self.passage.cues if cue.value and cue.strength == Strength.FIRM
            )
            ends += [cue.start for cue in numbers if cue.start >= self.end]
        return self.passage.between(self.end, min(ends))[:_WORDS_GOVERNED]


def words_of(passages: Iterable[Passage]) -> list[Word]:
    return [word for passage in passages for word in passage.words]


def keys_of(words: Iterable[Word]) -> Keys:
    return frozenset().union(*(word.keys for word in words))


def shared(these: Iterable[Word], those: Iterable[Word]) -> int:
    """How many of `these` have a translation among `those`."""
    keys = keys_of(those)
    return sum(not word.keys.isdisjoint(keys) for word in these)


def passages(sentences: Sequence[Sentence], language: Language) -> list[Passage]:
    found = [Passage(each, language, _without_notes(each.text, language)) for each in sentences]
    text = "\n".join(each.text for each in found)
    starts = [0, *accumulate(len(each.text) + 1 for each in found)]
    for start, end, sense, strength, value in (*_cues(text, language), *_numbers(text, language)):
        index = bisect_right(starts, start) - 1
        offset = starts[index]
        found[index].cues.append(
            Cue(found[index], start - offset, end - offset, sense, strength, value)
        )
    for previous, each in zip([None, *found], found, strict=False):
        each.previous = previous
        each.cues.sort(key=lambda cue: cue.start)
        each.breaks = [0, *(m.end() for m in language.clause.finditer(each.text)), len(each.text)]
    for each in _opening(found):
        each.is_opening = True
    find_words(found, {})
    return found


def _opening(found: Sequence[Passage]) -> Sequence[Passage]:
    """The few sentences between the title and the next heading, which set the scene."""
    headings = [
        n for n, each in enumerate(found[:_LONGEST_OPENING]) if each.sentence.kind == "heading"
    ]
    return found[: headings[1]] if len(headings) > 1 and headings[0] == 0 else ()


def _without_notes(text: str, language: Language) -> str:
    """A translator's note is blanked, since it is meant to have no original."""
    text = language.fold(text)
    text = _BRACKETED.sub(lambda m: " " * len(m[0]) if language.note.match(m[0], 1) else m[0], text)
    return " " * len(text) if language.note.match(text.lstrip("([*※ ")) else text


_Match = tuple[int, int, str, Strength, str]


def _matches(text: str, patterns: Iterable[Pattern]) -> Iterator[tuple[int, int, Pattern]]:
    for pattern in patterns:
        spans, at = set(), 0
        while found := pattern.regex.search(text, at):
            spans.add(found.span(found.lastindex or 0))
            # The text that leads up to a cue may hold other cues.
            at = found.start() + 1 if found.lastindex else max(found.end(), found.start() + 1)
        yield from ((start, end, pattern) for start, end in spans)


def _leftmost_longest(matches: Iterable[_Match]) -> Iterator[_Match]:
    """Of equals, the strongest, and one of each other kind. A faint cue may have many senses."""
    reached = 0
    ordered = sorted(matches, key=lambda m: (m[0], -m[1], -m[3], m[2] == "not"))
    for (start, end), group in groupby(ordered, key=lambda m: m[:2]):
        if start < reached:
            continue
        reached, equals, kinds = end, list(group), set()
        for match in () if any(each[2] == "idiom" for each in equals) else equals:
            kind = "negation" if match[2] == "needless" else SENSES[match[2]].kind
            is_new = kind not in kinds and (match[3] > Strength.FAINT or match[2] == "only_then")
            if equals[0][3] == Strength.FAINT or is_new:
                kinds.add(kind)
                yield match


def _cues(text: str, language: Language) -> Iterator[_Match]:
    found = _matches(text, language.cues)
    return _leftmost_longest((start, end, p.name, p.strength, "") for start, end, p in found)


def _numbers(text: str, language: Language) -> Iterator[_Match]:
    found = [
        (start, end, "number" if pattern.name else "idiom", pattern.strength, pattern.name)
        for start, end, pattern in _matches(text, language.numbers)
    ]
    named = {(start, end) for start, end, *_ in found}
    for match in _THOUSANDS.finditer(text):
        found.append((*match.span(), "number", Strength.FIRM, re.sub(r"\D", "", match[0])))
    for match in language.numeral.finditer(text):
        if match.span() not in named and (value := language.value(match[0])):
            is_counting = (
                match[0].isdecimal()
                or language.is_spaced
                or language.measure.match(text, match.end())
                or text[match.start() - 1] in "第至到"
            )
            # "One" is often an article, and "none" can be said in many ways.
            strength = Strength.PLAIN if value in ("0", "1") else Strength.FIRM
            found.append(
                (*match.span(), "number", strength if is_counting else Strength.FAINT, value)
            )
    return _leftmost_longest(found)


def find_words(found: Iterable[Passage], learned: Mapping[str, Keys]) -> None:
    """`learned` has more keys for some words, and may have new words of Chinese."""
    known: dict[str, tuple[str, Keys]] = {}
    for each in found:
        each.words, inner = [], set[str]()
        for match in _LETTERS.finditer(each.text):
            if match[0] not in each.language.stop:
                if match[0] not in known:
                    known[match[0]] = _spelt_word(match[0], each.language, learned)
                each.words.append(Word(*match.span(), *known[match[0]]))
        for match in HAN.finditer(each.text):
            each.words += _han_words(match, each.language, learned, inner)
        each.words.sort(key=lambda word: word.start)
        each.keys = keys_of(each.words) | inner


def _spelt_word(word: str, language: Language, learned: Mapping[str, Keys]) -> tuple[str, Keys]:
    stem, meanings = language.stem(word), language.meanings
    keys = {stem, *meanings.get(stem, ()), *learned.get(stem, ())}
    if language.data.get("compounds") and stem not in meanings:
        for cut in range(_SHORTEST_PART, min(len(word), 40) - _SHORTEST_PART + 1):
            for part in (word[:cut], word[cut:]):
                keys.update(meanings.get(language.stem(part), ()))
    # Names and cognates start alike.
    keys.add("~" + unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()[:6])
    return stem, frozenset(keys)


def _han_words(
    run: re.Match[str], language: Language, learned: Mapping[str, Keys], inner: set[str]
) -> Iterator[Word]:
    """The longest known word at each place. A character of no known word is a word itself."""
    text, meanings = run[0], language.meanings
    entries = [
        [
            (len(part), {*meanings.get(part, ()), *learned.get(part, ())})
            for end in range(at + 1, min(at + _LONGEST_WORD, len(text)) + 1)
            if (part := text[at:end]) in meanings or part in learned
        ]
        for at in range(len(text))
    ]
    inner.update(key for here in entries for _, keys in here for key in keys)
    at = 0
    while at < len(text):
        length = entries[at][-1][0] if entries[at] else 1
        stem = text[at : at + length]
        if stem not in language.stop:
            parts = (k for n in range(length) for size, k in entries[at + n] if n + size <= length)
            start = run.start() + at
            yield Word(start, start + length, stem, frozenset({stem}.union(*parts)))
        at += length
