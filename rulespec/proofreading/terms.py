"""Terms that vary, or break a glossary."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from rulespec.proofreading.alignment import Link
from rulespec.proofreading.findings import Mark
from rulespec.proofreading.language import Language
from rulespec.proofreading.nouns import Place, is_name, likeness_to_a_noun, spare_nouns
from rulespec.proofreading.pairing import is_clear
from rulespec.proofreading.passages import Keys, Passage, keys_of
from rulespec.proofreading.vocabulary import Pair, units

Slip = tuple[Link, Mark, Mark | None, str]

# Good translators say these in several ways.
_EVERYDAY = frozenset(
    ["card", "player", "game", "turn", "point", "time", "hand", "number", "end", "space", "score"]
)


def places(term: str, passage: Passage) -> Iterator[tuple[int, int]]:
    """`term` is folded, and stemmed word by word."""
    if not passage.language.is_spaced:
        if term in passage.text:
            yield from (found.span() for found in re.finditer(re.escape(term), passage.text))
        return
    stems = term.split()
    if len(stems) == 1 and (plain := [w for w in passage.words if w.stem == term]):
        yield from ((word.start, word.end) for word in plain)
        return
    if len(stems) == 1 and term not in passage.text:
        return
    words = list(re.finditer(r"\w+", passage.text))
    found = [passage.language.stem(word[0]) for word in words]
    for at, stem in enumerate(found):
        if stem == stems[0] and found[at : at + len(stems)] == stems:
            yield words[at].start(), words[at + len(stems) - 1].end()
        elif passage.language.data.get("compounds") and len(term) > 3 and term in words[at][0]:
            yield words[at].span()


def _mark(passage: Passage, start: int, end: int) -> Mark:
    return Mark(passage.sentence.text[start:end], passage.sentence)


def _find(term: str, passages: Sequence[Passage]) -> Mark | None:
    return next((_mark(each, *span) for each in passages for span in places(term, each)), None)


def _as_term(text: str, language: Language) -> str:
    text = language.fold(text).strip()
    if not language.is_spaced:
        return text
    return " ".join(map(language.stem, re.findall(r"\w+", re.sub(r"^(the|an?) ", "", text))))


def glossary_slips(links: Sequence[Link], glossary: Sequence[tuple[str, str]]) -> Iterator[Slip]:
    """A term within a longer one of the glossary goes by the longer."""
    linked = [link for link in links if link.original and link.translation]
    if not linked:
        return
    source, target = linked[0].original[0].language, linked[0].translation[0].language
    allowed: dict[str, list[str]] = {}
    for term, renderings in glossary:
        each = filter(None, map(str.strip, re.split("[/;、\uff0f\uff1b]", renderings)))
        allowed.setdefault(_as_term(term, source), []).extend(each)
    terms = sorted((term for term in allowed if term and allowed[term]), key=len, reverse=True)
    for link in linked:
        for passage in link.original:
            taken: list[tuple[int, int]] = []
            stems = " ".join(map(source.stem, re.findall(r"\w+", passage.text)))
            for term in (term for term in terms if term in stems or term in passage.text):
                for start, end in places(term, passage):
                    if any(start < last and first < end for first, last in taken):
                        continue
                    taken.append((start, end))
                    wanted = filter(None, (_as_term(each, target) for each in allowed[term]))
                    if not any(_find(each, link.translation) for each in wanted):
                        yield link, _mark(passage, start, end), None, allowed[term][0]


def varying_terms(links: Sequence[Link], pairs: Sequence[Pair]) -> Iterator[Slip]:
    """Where a noun lacks its usual translation, and another word stands in its place."""
    linked = [link for link in links if link.original and link.translation]
    sides = [(units(link.original), units(link.translation)) for link in linked]
    counts = Counter(unit for _, right in sides for unit in right)
    terms = []
    for pair in pairs:
        uses = [n for n, (left, _) in enumerate(sides) if pair.original in left]
        kept = {
            n
            for n in uses
            if pair.translation in sides[n][1] or _find(pair.translation, linked[n].translation)
        }
        usual, odd = (
            [linked[n] for n in uses if (n in kept) == is_kept] for is_kept in (True, False)
        )
        if (weight := _weight(pair, usual)) >= Place.COUNTED:
            terms.append((pair, usual, odd, weight))
    others = {
        pair.translation: pair.original
        for pair, *_, weight in terms
        if weight > Place.COUNTED and len(pair.translation) > 1
    }
    for pair, usual, odd, weight in terms:
        expected = _find(pair.translation, usual[0].translation)
        if len(odd) > max(1, 2 * len(usual) // 3) or not expected:
            continue
        slips = [
            (link, mark, rival, expected.text)
            for link in odd
            if link.original[0].sentence.kind != "heading"
            and not link.original[0].is_opening
            and _as_noun(pair.original, link.original)
            and (mark := _find(pair.original, link.original))
            and (rival := _rival(pair, link, weight, counts, others))
        ]
        yield from slips if len(slips) <= max(1, len(usual) // 3) else ()


def _as_noun(term: str, passages: Sequence[Passage]) -> float:
    uses = (likeness_to_a_noun(each, *span) for each in passages for span in places(term, each))
    return max(uses, default=0)


def _weight(pair: Pair, usual: Sequence[Link]) -> int:
    """How surely it is a term of the game: by its uses, and more so if it has a capital."""
    if not usual:
        return 0
    is_spelt = usual[0].original[0].language.is_spaced
    term = pair.original if is_spelt else pair.translation
    uses = [link.original if is_spelt else link.translation for link in usual]
    keys = keys_of(word for each in uses[0] for word in each.words if word.stem == term)
    nouns = sum(_as_noun(term, each) for each in uses)
    names = sum(is_name(p, at) for each in uses for p in each for at, _ in places(term, p))
    if nouns < 0.6 * len(uses) or keys & _EVERYDAY:
        return 0
    return len(uses) + (2 if names >= len(uses) / 2 else 0)


def _rival(
    pair: Pair, link: Link, weight: int, counts: Counter[str], terms: dict[str, str]
) -> Mark | None:
    """The word that stands where the usual one should. There is none if it was merely left out."""
    usual = pair.translation
    spans = [(each, span) for each in link.original for span in places(pair.original, each)]
    meant = keys_of(word for each, span in spans for word in each.between(*span))
    rest = keys_of(
        word
        for each in link.original
        for word in each.words
        if not any(each is p and start <= word.start < end for p, (start, end) in spans)
    )
    present = units(link.original)
    given = frozenset().union(*(each.keys for each in link.translation))
    is_only_gap = not any(_has_a_gap(each, given | meant, span[0]) for each, span in spans)
    is_counted = any(
        c.value and is_clear(c) and c.end + 1 == s[0] for p, s in spans for c in p.cues
    )
    options: list[tuple[int, Mark]] = []  # Each with the weight that the term needs for it.
    for passage in link.translation:
        for term, source in terms.items():
            if source not in present and term not in usual and usual not in term:
                for span in places(term, passage):
                    if keys_of(passage.between(*span)).isdisjoint(rest):
                        options.append((3, _mark(passage, *span)))
        for start, end, place in spare_nouns(passage, rest):
            words = passage.between(start, end)
            is_han = not passage.language.is_spaced
            text = passage.text[start:end] if is_han else words[0].stem
            # A run that is too long holds the next word too.
            is_long = is_han and len(text) > len(usual) + 1
            end, text = (start + len(usual), text[: len(usual)]) if is_long else (end, text)
            shares_a_character = is_han and len(text) > 1 and not set(text).isdisjoint(usual)
            is_alike = shares_a_character or not keys_of(words).isdisjoint(meant)
            is_everyday = is_han and len(words[0].stem) > 1 and words[0].keys & _EVERYDAY
            if text in usual or usual in text or counts[text] > 2:
                continue
            if (is_long and not shares_a_character) or (is_everyday and not is_alike):
                continue
            mark = _mark(passage, start, end)
            # A word of no likeness to the term may translate another noun that is unaccounted for.
            if is_alike or is_only_gap:
                options.append((place, mark))
            elif place == Place.COUNTED:
                options.append((place if is_counted else 6, mark))
    needed, best = min(options, key=lambda option: option[0], default=(0, None))
    return best if weight >= needed else None


def _has_a_gap(passage: Passage, given: Keys, near: int) -> bool:
    """Whether another likely noun has no translation among `given`."""
    if passage.language.is_spaced:
        cues = {cue.start for cue in passage.cues if cue.strength}
        spare = (w for w in passage.words if w.keys.isdisjoint(given) and w.start not in cues)
        return any(
            passage.follows_article(w.start, directly=True) for w in spare if w.end + 1 != near
        )
    words = passage.between(*passage.clause(near))
    return sum(len(word.stem) for word in words if word.keys.isdisjoint(given)) > 3
