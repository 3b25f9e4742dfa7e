"""Which words are nouns, as far as their places show."""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import count

from rulespec.proofreading.passages import HAN, Keys, Passage


class Place(IntEnum):
    """Where a likely noun stands. The lower, the surer."""

    COUNTED = 2
    AFTER_AN_ARTICLE = 3
    ELSEWHERE = 5


Noun = tuple[int, int, Place]


def is_name(passage: Passage, start: int) -> bool:
    is_prose = passage.sentence.kind != "heading" and passage.language.code != "de"
    return is_prose and start > 0 and passage.sentence.text[start].isupper()


def likeness_to_a_noun(passage: Passage, start: int, end: int) -> float:
    """It is a half where nothing shows, as with a plural or a mass noun that has no article."""
    is_heading = passage.sentence.kind == "heading"
    if passage.follows_article(start) or is_name(passage, start) or is_heading:
        return 1
    return 0 if passage.language.verb.search(passage.text, max(0, start - 8), end) else 0.5


def spare_nouns(passage: Passage, given: Keys) -> Iterator[Noun]:
    """The likely nouns that translate none of `given`."""
    return (_spelt_nouns if passage.language.is_spaced else _han_nouns)(passage, given)


def _spelt_nouns(passage: Passage, given: Keys) -> Iterator[Noun]:
    """Each stands alone after an article or a number."""
    spare = [word for word in passage.words if word.keys.isdisjoint(given)]
    cues = [cue for cue in passage.cues if cue.strength]
    counts = {cue.end + 1 for cue in cues if cue.value and (cue.value != "1" or cue.text == "1")}
    edges = {found.end() for found in re.finditer(r"\w'|\bone ", passage.text)}
    edges |= {word.end + 1 for word in passage.words} - counts
    heads = {w.start for w in passage.words if w in spare or is_name(passage, w.start)}
    for word in spare:
        is_cue = any(cue.start <= word.start < cue.end for cue in cues)
        is_alone = word.start not in edges and word.end + 1 not in heads
        if is_alone and not is_cue and passage.follows_article(word.start, directly=True):
            yield word.start, word.end, Place.AFTER_AN_ARTICLE


def _han_nouns(passage: Passage, given: Keys) -> Iterator[Noun]:
    """Each is a run of characters, from where a noun would start to the next thing known."""
    text, language = passage.text, passage.language
    explained = [word for word in passage.words if word.keys & given]
    cues = [
        c
        for c in passage.cues
        if c.strength or c.sense == "any" or (len(c.text) > 1 and not c.value)
    ]
    taken = {n for w in explained if len(w.stem) > 1 for n in range(w.start, w.end)}
    taken |= {n for cue in cues for n in range(cue.start, cue.end)}
    taken |= {n for n, c in enumerate(text + " ") if c in language.particles or not HAN.match(c)}
    # One character may have a translation by chance, or be a measure word elsewhere.
    doubtful = {word.start for word in explained}
    doubtful |= {n for n, character in enumerate(text) if character in language.stop}
    within = {n for word in passage.words for n in range(word.start + 1, word.end)}
    starts = dict.fromkeys([*passage.breaks[:-1], *(w.end for w in explained)], Place.ELSEWHERE)
    starts |= {m.end(): Place.AFTER_AN_ARTICLE for m in language.before_noun.finditer(text)}
    starts |= {m.end(): Place.COUNTED for m in language.counter.finditer(text)}
    for start, place in starts.items():
        if {start, start + 1} & taken or {start, start + 1} <= doubtful or start in within:
            continue
        end = next(n for n in count(start + 2) if n in taken or (n in doubtful and n not in within))
        words = passage.between(start, end)
        is_one_word = len(words) == 1 and len(words[0].stem) > 1
        is_modifier = place == Place.COUNTED and language.possessive.match(text, end)
        if words and not is_modifier and (place < Place.ELSEWHERE or is_one_word):
            yield start, end, place
