"""Terms that vary, break a glossary, or have changed places."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from rulespec.proofreading.alignment import Link
from rulespec.proofreading.findings import Mark
from rulespec.proofreading.language import Language
from rulespec.proofreading.passages import Passage, Word, keys_of
from rulespec.proofreading.vocabulary import Pair, units

Slip = tuple[Link, Mark, Mark | None, str]

# Good translators say these in several ways.
_EVERYDAY = frozenset(
    ["card", "player", "game", "turn", "point", "time", "hand", "number", "end", "space", "score"]
)


def _places(term: str, passage: Passage) -> Iterator[tuple[int, int]]:
    """`term` is folded, and stemmed word by word."""
    if not passage.language.is_spaced:
        yield from (found.span() for found in re.finditer(re.escape(term), passage.text))
        return
    stems = term.split()
    if len(stems) == 1 and (plain := [w for w in passage.words if w.stem == term]):
        yield from ((word.start, word.end) for word in plain)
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
    return next((_mark(each, *span) for each in passages for span in _places(term, each)), None)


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
                for start, end in _places(term, passage):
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
        if (weight := _weight(pair, usual)) >= 3:
            terms.append((pair, usual, odd, weight))
    others = {pair.translation: pair.original for pair, *_ in terms}
    for pair, usual, odd, weight in terms:
        expected = _find(pair.translation, usual[0].translation)
        if len(odd) > max(1, 2 * len(usual) // 3) or not expected:
            continue
        slips = [
            (link, mark, rival, expected.text)
            for link in odd
            if link.original[0].sentence.kind != "heading"
            and _is_noun(pair.original, link.original) is not False
            and (mark := _find(pair.original, link.original))
            and (rival := _rival(pair, link, weight, counts, others))
        ]
        yield from slips if len(slips) <= max(1, len(usual) // 3) else ()


def exchanged_names(links: Sequence[Link]) -> Iterator[tuple[Link, Mark, Mark]]:
    """Where "the Guard pays the Thief" has become "the Thief pays the Guard"."""
    for link in links:
        if len(link.original) != 1 or len(link.translation) != 1:
            continue
        sides = [link.original[0], link.translation[0]]
        spelt, other = sides if sides[0].language.is_spaced else sides[::-1]
        if any(each.language.passive.search(each.text) for each in sides) or len(spelt.words) < 3:
            continue
        first, verb, second = spelt.words[:3]
        names = [_is_name(spelt, word.start) for word in (first, verb, second)]
        if names == [True, False, True] and verb.start == first.end + 1:
            order = [
                w for word in other.words[:4] for w in (first, verb, second) if w.keys & word.keys
            ]
            if list(dict.fromkeys(order)) == [second, verb, first]:
                found = {spelt: first, other: next(w for w in other.words if w.keys & second.keys)}
                here, there = (_mark(each, found[each].start, found[each].end) for each in sides)
                yield link, here, there


def _is_noun(term: str, passages: Sequence[Passage]) -> bool | None:
    """None in a language whose words do not show it."""
    if not passages[0].language.is_spaced:
        return None
    return any(
        each.follows_article(start)
        or _is_name(each, start)
        or each.sentence.kind == "heading"
        or (each.text[end - 1] == "s" and each.text[end : end + 3] in (" on", " in", " of", " th"))
        for each in passages
        for start, end in _places(term, each)
    )


def _is_name(passage: Passage, start: int) -> bool:
    is_prose = passage.sentence.kind != "heading" and passage.language.code != "de"
    return is_prose and start > 0 and passage.sentence.text[start].isupper()


def _weight(pair: Pair, usual: Sequence[Link]) -> int:
    """How surely it is a term of the game: by its uses, and more so if it has a capital."""
    if not usual:
        return 0
    is_spelt = usual[0].original[0].language.is_spaced
    term = pair.original if is_spelt else pair.translation
    uses = [link.original if is_spelt else link.translation for link in usual]
    keys = keys_of(word for each in uses[0] for word in each.words if word.stem == term)
    nouns = sum(bool(_is_noun(term, each)) for each in uses)
    names = sum(_is_name(p, at) for each in uses for p in each for at, _ in _places(term, p))
    if nouns < 0.6 * len(uses) or keys & _EVERYDAY:
        return 0
    return len(uses) + (2 if names >= len(uses) / 2 else 0)


def _rival(
    pair: Pair, link: Link, weight: int, counts: Counter[str], terms: dict[str, str]
) -> Mark | None:
    """The word that stands where the usual one should. There is none if it was merely left out."""
    usual = pair.translation
    spans = [(each, span) for each in link.original for span in _places(pair.original, each)]
    meant = keys_of(word for each, span in spans for word in each.between(*span))
    rest = keys_of(
        word
        for each in link.original
        for word in each.words
        if not any(each is p and start <= word.start < end for p, (start, end) in spans)
    )
    present = units(link.original)
    # A word of no likeness to the term may translate another noun, if one is unaccounted for.
    given = frozenset().union(*(each.keys for each in link.translation))
    is_only_gap = not any(
        word.keys.isdisjoint(given | meant) and each.follows_article(word.start)
        for each in link.original
        for word in each.words
    )
    options = []
    for passage in link.translation:
        for term, source in terms.items():
            if source not in present and term not in usual and usual not in term:
                for span in _places(term, passage):
                    if keys_of(passage.between(*span)).isdisjoint(rest):
                        options.append((3, _mark(passage, *span)))
        for run in _unexplained(passage, rest):
            start, end = run[0].start, run[-1].end
            text = run[0].stem if passage.language.is_spaced else passage.text[start:end]
            if text in usual or usual in text or min(len(text), len(usual)) < 2 or counts[text] > 2:
                continue
            if passage.language.is_spaced and not _is_noun(text, [passage]):
                continue
            if not keys_of(run).isdisjoint(meant) or (
                not passage.language.is_spaced and set(text) & set(usual)
            ):
                options.append((3, _mark(passage, start, end)))
            elif passage.follows_article(start):
                options.append((4 if is_only_gap else 8, _mark(passage, start, end)))
            elif is_only_gap and len(text) <= len(usual) + 1:
                options.append((6, _mark(passage, start, end)))
    needed, mark = min(options, key=lambda option: option[0], default=(0, None))
    return mark if weight >= needed else None


def _unexplained(passage: Passage, keys: frozenset[str]) -> Iterator[list[Word]]:
    """Words that translate none of `keys`. In Chinese, those that touch are taken together."""
    run: list[Word] = []
    cues = [cue for cue in passage.cues if cue.strength and cue.sense != "number"]
    for word in passage.words:
        is_cue = any(cue.start <= word.start < cue.end for cue in cues)
        if word.keys.isdisjoint(keys) and not is_cue:
            if run and run[-1].end != word.start:
                yield run
                run = []
            run.append(word)
    if run:
        yield run
