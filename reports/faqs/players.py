"""The players' edition: each question, its answer, and where the rule is."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from engines.steps import State, Step
from reports.faqs.chapters import see
from reports.faqs.documents import faq_title, in_force_section
from reports.faqs.editions import Edition, Item
from reports.faqs.layouts import Block, Document, Section
from reports.faqs.printable import written_answer
from reports.faqs.sentences import abridged, attempt_text, narrated, worth_telling
from reports.faqs.standings import Standing, ruling_behind, standing
from reports.output.documents import Json, game_json
from reports.stories.tabletop import shown_places, shown_variables
from reports.stories.words import Words
from reports.summaries.rulings import signature
from rulespec import ir
from variants.faqs.entries import Entry
from variants.faqs.topics import Topic

_MOST_PLACES = 3
_MOST_PIECES = 6
_MOST_UNASKED_LINES = 3


def players_document(edition: Edition) -> Document:
    words, tr = edition.words, edition.words.tr
    entries, key = [each.entry for each in edition.printed.values()], []
    if edition.edits.introduction:
        key.append(words.text(edition.edits.introduction))
    if any(standing(each) == "reading" for each in entries):
        key.append(tr("Where the rules leave a question open, our answer is marked unofficial."))
    if not entries:
        key.append(tr("There are no questions yet."))
    topics = (
        Section(each.title, blocks=[block(words, item) for item in each.items])
        for each in edition.topics
    )
    head = (
        Section("", words.sentences(*key)),
        in_force_section(words, edition.faq.spec, edition.faq.player_counts),
    )
    return Document(tr, faq_title(words), [*head, *topics])


def players_json(edition: Edition) -> Json:
    def entry(topic: str, item: Item) -> Json:
        found = block(edition.words, item)
        return {
            "id": item.id,
            "topic": topic,
            "question": item.question,
            "answer": item.answer,
            "example": found.setting or None,
            "note": found.note or None,
            "origin": item.entry.origin,
            "stands": standing(item.entry),
            "state": item.status.state,
            "written_by": item.written_by,
        }

    return {
        **game_json(edition.faq.game),
        "lang": edition.words.tr.tag,
        "edition": "players",
        "introduction": edition.words.text(edition.edits.introduction) or None,
        "entries": [entry(each.title, item) for each in edition.topics for item in each.items],
    }


def block(words: Words, item: Item) -> Block:
    own = Words(item.entry.game, words.tr)
    example, note = _example(own, item), footnote(own, item)
    return Block(item.id, item.question, [item.answer], setting=example, note=note)


def footnote(words: Words, item: Item) -> str:
    """On whose word the answer stands, and where the rule is."""
    tr, entry = words.tr, item.entry
    stands, parts = standing(entry), []
    if ruling := ruling_behind(entry):
        parts.append(words.sentence(signature(tr, ruling)))
    elif stands == "designer":
        parts.append(tr("Confirmed by the designer."))
    elif stands == "reading":
        parts.append(tr("Unofficial ruling."))
    if stands in ("derived", "reading") and _quotes_assumptions(item):
        parts.append(tr("Check this against your copy of the game."))
    return words.sentences(*parts, _reference(words, item, stands))


def _quotes_assumptions(item: Item) -> bool:
    """An author's answer in general terms holds whatever data its example happens to read."""
    has_figures = item.written_by == "rulespec" or re.search("[0-9]", written_answer(item.entry))
    return bool(item.entry.basis.assumed and has_figures)


def _reference(words: Words, item: Item, stands: Standing) -> str:
    """The sentence behind a reading is the author's note of a doubt, and no rule to quote."""
    tr, notes = words.tr, item.entry.basis.notes
    if item.entry.basis.is_guessed:
        return ""
    if notes.place:
        return see(words, notes.place)
    rule = words.sentence(words.text(notes.source))
    if not rule or rule in item.answer or notes.authority in ("house", "designer"):
        return ""
    if stands == "stated":
        return tr("Rule: {rule}", rule=rule)
    return "" if stands == "reading" else tr("Related rule: {rule}", rule=rule)


def _example(words: Words, item: Item) -> str:
    """Unasked, only where the answer is a bare rule, and the spec narrates a short instance."""
    entry, wanted = item.entry, item.edit.example
    if wanted is False or not entry.steps or entry.loop:
        return ""
    if wanted:
        return _told(words, entry)
    # A cell's name means nothing to someone who is not looking at the spec's map.
    is_bare = isinstance(entry.subject, Topic) and bool(entry.subject.notes.situation)
    is_bare = is_bare and not (entry.game.boards or entry.basis.assumed)
    said = [each for each in entry.steps[-1].narration if each.span in entry.says]
    if not is_bare or item.written_by != "rulespec" or len(said) > _MOST_UNASKED_LINES:
        return ""
    story = words.sentences(*(words.sentence(words.said(each)) for each in said if each.shown))
    return "" if story in item.answer else story


def _told(words: Words, entry: Entry) -> str:
    """Its moves as the spec narrates them. Without narration, the pieces and the result too."""
    steps = [each for each in entry.steps if each.kind not in ("start", "given")]
    last_move = max((n for n, each in enumerate(steps) if each.move), default=len(steps) - 1)
    if entry.origin != "case":
        steps = [] if entry.barred else steps[last_move:]
    refused = worth_telling(entry.barred)
    if not steps:
        return words.sentences(*(attempt_text(words, each) for each in refused))
    is_narrated, lines = any(step.narration for step in steps), list[str]()
    for step in steps:
        lines += (attempt_text(words, each) for each in refused if each.state == step.before)
        is_mere_pass = is_narrated and not (step.narration or (step.move and step.move.arguments))
        lines += () if is_mere_pass and step.move and entry.game.labels else narrated(words, step)
    lines += (attempt_text(words, each) for each in refused if each.state == steps[-1].after)
    story = abridged(words, lines, lambda n: n)
    if is_narrated:
        return story
    scene, result = _pieces(words, steps), _numbers(words, steps[0].before, steps[-1].after)
    return words.sentences(*islice(scene, _MOST_PLACES), story, *islice(result, _MOST_PLACES))


def _pieces(words: Words, steps: list[Step]) -> Iterator[str]:
    """What each player has in the places that the example changes."""
    was, now = steps[0].before, steps[-1].after
    for place in shown_places(words):
        held = Counter[int | None](dict(enumerate(place.counts(was))))
        is_changed = place.counts(was) != place.counts(now) and not place.zone.full
        if is_changed and 0 < held.total() <= _MOST_PIECES:
            pieces = words.pieces(place.zone.supply.family, held)
            name = words.instance(place.instance)
            yield words.sentence(words.tr("{name}: {text}", name=name, text=pieces))


def _numbers(words: Words, was: State, now: State) -> Iterator[str]:
    """A flag is a trace, and so is a number that belongs to no player and has no label."""
    game = words.game
    for variable, at in shown_variables(words):
        is_owned = bool(at) and variable.indices[0].family == game.seats
        is_told = is_owned or ("var", variable.name) in game.labels
        before, after = was[variable.cell(at)], now[variable.cell(at)]
        if is_told and variable.type.family == ir.NUMBER and before != after:
            name = words.storage(variable, at)
            yield words.sentence(
                words.tr("{name}: {was}, and then {now}", name=name, was=before, now=after)
            )
