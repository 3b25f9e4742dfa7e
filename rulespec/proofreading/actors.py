"""Who acts, where no cue says: the roles that a game invents, and who gives to whom."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rulespec.proofreading.alignment import Link
from rulespec.proofreading.findings import Mark
from rulespec.proofreading.nouns import is_name
from rulespec.proofreading.pairing import is_clear, is_subject
from rulespec.proofreading.passages import Cue, Keys, Passage, Word, keys_of, shared, words_of
from rulespec.proofreading.senses import SENSES
from rulespec.proofreading.terms import places
from rulespec.proofreading.vocabulary import Pair

_Uses = dict[str, list[tuple[Passage, Word]]]


@dataclass(frozen=True)
class Actor:
    """`keys` has those of its words, and the senses of its cues."""

    passage: Passage
    start: int
    end: int
    keys: Keys = frozenset()

    @property
    def mark(self) -> Mark:
        return Mark(self.passage.sentence.text[self.start : self.end], self.passage.sentence)


def other_actors(links: Sequence[Link], pairs: Sequence[Pair]) -> Iterator[tuple[Link, Mark, Mark]]:
    linked = [link for link in links if link.original and link.translation]
    uses = [_uses(p for k in linked for p in (k.original, k.translation)[side]) for side in (0, 1)]
    titles = [pair for pair in pairs if _is_title(pair, linked[0], uses)]
    for link in linked:
        if found := _reversed_gift(link) or _exchanged_names(link) or _replaced(link, titles):
            yield link, found[0].mark, found[1].mark


def _actors(passages: Sequence[Passage], pattern: re.Pattern[str]) -> Iterator[Actor]:
    for passage in passages:
        for found in pattern.finditer(passage.text):
            start, end = found.span(found.lastindex or 0)
            words = (word for word in passage.between(start, end) if "player" not in word.keys)
            roles = (cue.sense for cue in _roles([passage]) if start <= cue.start < end)
            yield Actor(passage, start, end, keys_of(words) | {f"#{role}" for role in roles})


def _roles(passages: Sequence[Passage]) -> list[Cue]:
    return [c for each in passages for c in each.cues if SENSES[c.sense].role and is_clear(c)]


def _reversed_gift(link: Link) -> tuple[Actor, Actor] | None:
    """The giver of one side is the receiver of the other."""
    sides = link.original, link.translation
    givers = [list(_actors(side, side[0].language.giver)) for side in sides]
    receivers = [list(_actors(side, side[0].language.receiver)) for side in sides]

    def same(here: list[Actor], there: list[Actor]) -> list[tuple[Actor, Actor]]:
        return [(a, b) for a in here for b in there if a.keys & b.keys]

    if same(*givers) or same(*receivers):
        return None
    crossings = same(givers[0], receivers[1]), same(receivers[0], givers[1])
    for a, b in (*crossings[0], *crossings[1]):
        # What is given may stand where a player does, so one crossing needs a sure player.
        is_named = any(is_name(each.passage, each.start) for each in (a, b))
        if all(crossings) or is_named or any(key[0] == "#" for key in a.keys & b.keys):
            return (givers[0] or [a])[0], (givers[1] or [b])[0]
    return None


def _exchanged_names(link: Link) -> tuple[Actor, Actor] | None:
    """Where "the Guard stops the Thief" has become "the Thief stops the Guard"."""
    if len(link.original) != 1 or len(link.translation) != 1:
        return None
    sides = [link.original[0], link.translation[0]]
    spelt, other = sides if sides[0].language.is_spaced else sides[::-1]
    if any(each.language.passive.search(each.text) for each in sides) or len(spelt.words) < 3:
        return None
    first, verb, second = spelt.words[:3]
    names = [is_name(spelt, word.start) for word in (first, verb, second)]
    if names != [True, False, True] or verb.start != first.end + 1:
        return None
    order = [w for word in other.words[:4] for w in (first, verb, second) if w.keys & word.keys]
    if list(dict.fromkeys(order)) != [second, verb, first]:
        return None
    found = {spelt: first, other: next(w for w in other.words if w.keys & second.keys)}
    here, there = (Actor(each, found[each].start, found[each].end) for each in sides)
    return here, there


def _uses(passages: Iterable[Passage]) -> _Uses:
    found: _Uses = defaultdict(list)
    for passage in passages:
        for word in passage.words if passage.sentence.kind != "heading" else ():
            found[word.stem].append((passage, word))
    return found


def _is_title(pair: Pair, link: Link, uses: Sequence[_Uses]) -> bool:
    """Whether it names the one player who holds a role, as "the Director" does."""
    terms = pair.original, pair.translation
    languages = link.original[0].language, link.translation[0].language
    if not any(each.person.search(term) for each, term in zip(languages, terms, strict=True)):
        return False
    side = 0 if languages[0].is_spaced else 1
    language, found = languages[side], uses[side][terms[side]]
    sole = [(p, w) for p, w in found if language.sole.search(p.text, max(0, w.start - 25), w.start)]
    several = sum(_is_one_of_several(passage, word) for passage, word in found)
    return len(sole) > 3 * several and any(
        is_name(p, word.start) or language.finite.match(p.text, word.end)
        for p, word in sole
        if "player" not in word.keys
    )


def _is_one_of_several(passage: Passage, word: Word) -> bool:
    before = (cue.sense for cue in passage.cues if cue.end + 1 == word.start)
    return passage.text[word.end - 1] == "s" or not {"each", "any", "different"}.isdisjoint(before)


def _replaced(link: Link, titles: Sequence[Pair]) -> tuple[Actor, Actor] | None:
    """Each side has somebody whom the other lacks."""
    sides = link.original, link.translation
    titled: tuple[list[Actor], list[Actor]] = ([], [])
    present = [{w.stem for w in words_of(side)} for side in sides]
    for pair in (p for p in titles if p.original in present[0] or p.translation in present[1]):
        here, there = (
            [Actor(each, *span) for each in side for span in places(term, each)]
            for term, side in zip((pair.original, pair.translation), sides, strict=True)
        )
        titled[0].extend(() if there else here)
        titled[1].extend(() if here else there)
    for side, (own, other) in enumerate((sides, sides[::-1])):
        if actors := titled[side]:
            lone = _lone_you, _lone_roles, _lone_described
            others = titled[1 - side] + [each for find in lone for each in find(other, own)]
        elif actors := list(_lone_you(own, other)):
            # "If you run out" may be "whoever runs out", so nothing of the description may show.
            given = keys_of(words_of(own))
            strangers = (each for each in _lone_described(other, own) if not each.keys & given)
            others = [each for each in strangers if _shares_a_verb(each, actors)]
        if actors and others:
            return (others[0], actors[0]) if side else (actors[0], others[0])
    return None


def _lone_you(own: Sequence[Passage], other: Sequence[Passage]) -> Iterator[Actor]:
    if not any(cue.sense in ("you", "active", "everyone") for cue in _roles(other)):
        subjects = (cue for cue in _roles(own) if cue.sense == "you" and is_subject(cue))
        yield from (Actor(cue.passage, cue.start, cue.end) for cue in subjects)


def _lone_roles(own: Sequence[Passage], other: Sequence[Passage]) -> Iterator[Actor]:
    named = {"you", "that", "someone"} | {cue.sense for each in other for cue in each.cues}
    for cue in _roles(own):
        if cue.sense not in named and not shared(cue.words, words_of(other)):
            yield Actor(cue.passage, cue.start, cue.end)


def _lone_described(own: Sequence[Passage], other: Sequence[Passage]) -> Iterator[Actor]:
    """Such as "the poorest player", where the other side says nothing of being poor."""
    roles = {f"#{cue.sense}" for cue in _roles(other)}
    for actor in _actors(own, own[0].language.described):
        words = [w for w in actor.passage.between(actor.start, actor.end) if "player" not in w.keys]
        if 2 * shared(words, words_of(other)) <= len(words) > 0 and roles.isdisjoint(actor.keys):
            yield actor


def _shares_a_verb(actor: Actor, others: Sequence[Actor]) -> bool:
    def verb(each: Actor) -> Keys:
        return keys_of(each.passage.between(each.end, each.passage.clause(each.start)[1])[:1])

    return any(verb(actor) & verb(other) for other in others)
