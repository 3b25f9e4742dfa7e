"""Proofreading, from rulebooks to findings."""

import re
from collections.abc import Iterator, Sequence

from rulespec import limits
from rulespec.diagnostics import Span, error
from rulespec.proofreading.actors import other_actors
from rulespec.proofreading.alignment import Link, align
from rulespec.proofreading.comparison import differences
from rulespec.proofreading.doubts import two_readings
from rulespec.proofreading.findings import KINDS, Finding, Mark, Proofreading, Sentences
from rulespec.proofreading.language import Language, codes, language
from rulespec.proofreading.passages import Cue, Passage, find_words, passages
from rulespec.proofreading.strays import rules_among, settle
from rulespec.proofreading.terms import glossary_slips, varying_terms
from rulespec.proofreading.vocabulary import Pair, as_keys, learn
from rulespec.rulebooks.reading import Rulebook

# A sentence of the loosest translations scores 4 on average, and one of another game about 1.
_LEAST_MEAN_SCORE = 2.5
_WELL_LINKED = 4.0
_FEWEST_TO_JUDGE = 8


def read_alone(book: Rulebook) -> Proofreading:
    found = tuple(two_readings(book.sentences, _language(book)))
    return Proofreading("alone", book, None, (), found, book.warnings)


def read_together(
    original: Rulebook,
    translation: Rulebook,
    glossary: Sequence[tuple[str, str]] = (),
    *,
    by_block: bool = False,
) -> Proofreading:
    """Two editions, if they are in one language. `by_block` is for a bilingual file."""
    links, pairs = _linked(original, translation, by_block)
    is_edition = original.lang == translation.lang
    pairs = [] if is_edition else pairs
    findings = [*_slips(links, pairs), *_strays(links, every=is_edition, by_block=by_block)]
    findings += _reworded(links, findings) if is_edition else ()
    findings += _wording(links, pairs, glossary, translation.lang)
    return Proofreading(
        "editions" if is_edition else "translation",
        original,
        translation,
        tuple(map(_sentences, links)),
        tuple(sorted(dict.fromkeys(findings), key=_weight)),
        tuple(dict.fromkeys(original.warnings + translation.warnings)),
    )


def partners(first: Rulebook, second: Rulebook) -> list[tuple[Sentences, Sentences]]:
    """The sentences that go together. A sentence with no partner has an empty tuple beside it."""
    return list(map(_sentences, _linked(first, second, by_block=False)[0]))


def _language(book: Rulebook) -> Language:
    code = book.lang.partition("-")[0]
    if code not in codes():
        cause = "this is in no language that can be proofread"
        hint = "those are English, Chinese (Traditional or Simplified), French and German"
        raise error("rulebook", Span(book.file), cause, hint)
    return language(code)


def _linked(first: Rulebook, second: Rulebook, by_block: bool) -> tuple[list[Link], list[Pair]]:
    """Aligns twice: the first time shows which of the game's own words go together."""
    for book in (first, second):
        count, span = len(book.sentences), Span(book.file)
        limits.enforce(count, limits.PROOFREAD_SENTENCES, "sentences", span, "split it into parts")
        longest = max(book.sentences, key=lambda sentence: len(sentence.text))
        count, span = len(longest.text), Span(book.file, longest.line)
        hint = "check that the text has kept its full stops"
        limits.enforce(count, limits.SENTENCE_CHARACTERS, "characters in one sentence", span, hint)
    texts = [passages(book.sentences, _language(book)) for book in (first, second)]
    links = align(*texts, by_block=by_block, roughly=True)
    shortest = min(map(len, texts))
    is_alike = sum(link.score for link in links) >= _LEAST_MEAN_SCORE * shortest
    if not (by_block or is_alike or shortest < _FEWEST_TO_JUDGE):
        linked = sum(min(map(len, _sentences(k))) for k in links if k.score >= _WELL_LINKED)
        cause = f"this does not seem to be the same rulebook as `{first.file}`"
        hint = f"only {linked} of {shortest} sentences have a likely partner; check the two paths"
        raise error("rulebook", Span(second.file), cause, hint)
    for text, keys in zip(texts, as_keys(learn(links)), strict=True):
        find_words(text, keys)
    links = settle(align(*texts, by_block=by_block))
    return links, learn(links)


def _sentences(link: Link) -> tuple[Sentences, Sentences]:
    return tuple(p.sentence for p in link.original), tuple(p.sentence for p in link.translation)


def _mark(cue: Cue | None) -> Mark | None:
    return Mark(cue.text, cue.passage.sentence, cue.sense, cue.value) if cue else None


def _slips(links: Sequence[Link], pairs: Sequence[Pair]) -> Iterator[Finding]:
    seen = set()
    for found in differences(links):
        link = found.link
        if (id(link), found.kind) not in seen and _text(link.original) != _text(link.translation):
            seen.add((id(link), found.kind))
            marks = _mark(found.original), _mark(found.translation)
            yield Finding(found.kind, *_sentences(link), *marks)
    for link, here, there in other_actors(links, pairs):
        if (id(link), "who") not in seen:
            yield Finding("who", *_sentences(link), here, there)


def _strays(links: Sequence[Link], *, every: bool, by_block: bool) -> Iterator[Finding]:
    """With `by_block`, an entry that was left blank counts, whatever it says."""
    original = [each for link in links for each in link.original]
    translation = [each for link in links for each in link.translation]
    dropped = [each for link in links if not link.translation for each in link.original]
    added = [each for link in links if not link.original for each in link.translation]
    if not every:
        filled = {each.sentence.block for each in translation}
        blank = [each for each in dropped if by_block and each.sentence.block not in filled]
        dropped = [*blank, *rules_among(dropped, original, added=False)]
        added = [*rules_among(added, translation, added=True)]
    yield from (Finding("dropped", (each.sentence,), ()) for each in dropped)
    yield from (Finding("added", (), (each.sentence,)) for each in added)


def _text(passages: Sequence[Passage]) -> str:
    return re.sub(r"[^\w+-]", "", "".join(each.text for each in passages))


def _reworded(links: Sequence[Link], findings: Sequence[Finding]) -> list[Finding]:
    told = {(finding.original, finding.translation) for finding in findings}
    return [
        Finding("reworded", *_sentences(link))
        for link in links
        if link.original and link.translation and _sentences(link) not in told
        if _text(link.original) != _text(link.translation)
    ]


def _wording(
    links: Sequence[Link], pairs: Sequence[Pair], glossary: Sequence[tuple[str, str]], lang: str
) -> Iterator[Finding]:
    told = set()
    for kind, slips in (
        ("glossary", glossary_slips(links, glossary)),
        ("term", varying_terms(links, pairs)),
    ):
        for link, term, rival, expected in slips:
            if (id(link), expected) not in told:
                told.add((id(link), expected))
                yield Finding(kind, *_sentences(link), term, rival, expected)
    if lang == "zh-TW":
        from rulespec.proofreading.script import simplified

        homes = {passage: link for link in links for passage in link.translation}
        for passage, wrong, right in simplified(homes):
            mark = Mark(wrong, passage.sentence)
            yield Finding("simplified", *_sentences(homes[passage]), None, mark, right)


def _weight(finding: Finding) -> tuple[bool, int, int]:
    """A contradiction is surer than a cue that one side lacks."""
    rank = KINDS.index(finding.kind)
    is_one_sided = (finding.original_mark is None) != (finding.translation_mark is None)
    line = finding.original_line or finding.translation_line or 0
    return is_one_sided or rank >= KINDS.index("added"), rank, line
