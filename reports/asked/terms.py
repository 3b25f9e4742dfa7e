"""The words of a text that say what it is about."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from rulespec.proofreading.language import codes, language
from rulespec.proofreading.passages import HAN, Passage, passages
from rulespec.rulebooks.sentences import Sentence


class Term(NamedTuple):
    """Two terms may mean the same if they share one of their `senses`."""

    stem: str
    senses: frozenset[str]


def terms_of(texts: Sequence[str], tag: str) -> list[set[Term]]:
    """A language that the proofreader lacks is taken word for word, as if it were English."""
    code = tag.partition("-")[0]
    own = language(code if code in codes() else "en")
    return list(map(_terms, passages([Sentence(each, 0) for each in texts], own)))


def _terms(passage: Passage) -> set[Term]:
    synonyms = _synonyms()
    found = {Term(each.stem, each.keys | synonyms[each.stem]) for each in passage.words}
    found |= {Term(each.value, frozenset()) for each in passage.cues if each.value not in "1"}
    # Chinese has no spaces, and a game's own names are in no dictionary.
    own = passage.language
    for run in HAN.findall(passage.text):
        pairs = (a + b for a, b in pairwise(run) if own.stop.isdisjoint((a, b)))
        found |= {Term(each, frozenset()) for each in pairs if each not in own.meanings}
    return found


@cache
def _synonyms() -> defaultdict[str, frozenset[str]]:
    """English words that the proofreader's dictionary lists together."""
    found = defaultdict[str, frozenset[str]](frozenset)
    for group in language("zh").data["words"]:
        stems = frozenset(map(language("en").stem, group.split()))
        for stem in stems:
            found[stem] |= {group}
    return found
