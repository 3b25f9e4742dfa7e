"""The editor's edition of the FAQ, which keeps the evidence."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from engines.play.replays import Replay, record, record_fork
from reports.faqs.answers import Answer
from reports.faqs.editions import Edition, Item
from reports.faqs.frequencies import table_text
from reports.faqs.layouts import Block, Document, Section
from reports.faqs.reviews import absences, editor_facts, ids_in
from reports.faqs.rulings import other_answers
from reports.faqs.standings import standing
from reports.output.documents import Json, game_json
from reports.stories.words import Words, place_in_spec
from reports.summaries.figures import estimate_json
from reports.summaries.lapses import lapses_json
from reports.summaries.rulings import ruling_json
from rulespec import Spec, ir
from variants.faqs.entries import Entry, Frequency
from variants.faqs.gathering import Faq
from variants.statistics.estimates import proportion


def faq_title(words: Words) -> str:
    return words.tr("{game}: questions and answers", game=words.text(words.game.title))


def rules_in_force(words: Words, spec: Spec) -> list[str]:
    """The variants, readings and options that were asked for, in a player's words."""
    tr, game = words.tr, words.game
    configuration = game.configuration
    texts = {each.name: words.text(each.text) for each in spec.variants}
    lines = [
        tr("Variant: {text}", text=words.sentence(texts.get(name) or Path(name).stem))
        for name in configuration.variants
    ]
    read = {choice.name for choice in configuration.readings}
    for each in game.ambiguities:
        if each.name in read:
            reading = words.sentence(words.reading(each))
            lines.append(words.sentences(words.text(each.question), reading))
    for choice in configuration.options:
        name = words.name("option", choice.name.replace(".", " "))
        lines.append(words.sentence(tr("{name}: {text}", name=name, text=choice.value)))
    return lines


def preface(words: Words, faq: Faq) -> str:
    if any(each.frequency and each.frequency.trained for each in faq.entries):
        return words.tr(
            "Each example was played out by a program that follows the rules. How often something "
            "comes up was counted in games between programs, and each entry says how they played. "
            "A real table will differ."
        )
    return words.tr(
        "Each example was played out by a program that follows the rules. How often something "
        "comes up was counted in {games} games between {table}, unless the entry says otherwise. "
        "A real table will differ.",
        games=f"{faq.games:,}",
        table=table_text(words, faq.game.players, faq.agents),
    )


def assumed_lines(words: Words) -> list[str]:
    reasons = dict.fromkeys(each.reason for each in words.game.assumptions)
    return [words.sentence(words.text(reason)) for reason in reasons]


def in_force_section(words: Words, spec: Spec, counts: Sequence[int] = ()) -> Section:
    """A FAQ for just one of the game's player `counts` says so, since its answers do not."""
    lines = rules_in_force(words, spec)
    if len(counts) == 1 and len(spec.player_counts(words.game.configuration)) > 1:
        lines.insert(0, words.tr.plural("{count} player", "{count} players", counts[0]))
    return Section("", words.tr("These answers are for the game with:") if lines else "", lines)


def editors_document(edition: Edition) -> Document:
    faq, words, tr = edition.faq, edition.words, edition.words.tr
    found = [Section("", preface(words, faq)), in_force_section(words, faq.spec, faq.player_counts)]
    found += filter(None, [review_section(edition)])
    for title, items in edition.sections:
        found.append(Section(title, blocks=[_block(words, each) for each in items]))
    if assumed := assumed_lines(words):
        note = tr("No source gives these, so we assumed them. The frequencies rest on them.")
        found.append(Section(tr("Assumed data"), note, assumed))
    return Document(tr, faq_title(words), found)


def review_section(edition: Edition) -> Section | None:
    """Only once the editor has approved something."""
    if all(each.approved is None for each in edition.edits.entries.values()):
        return None
    words, tr = edition.words, edition.words.tr
    labelled = [
        (tr("No longer as approved"), ids_in(edition, "changed")),
        (tr("To check again"), ids_in(edition, "recheck")),
        (tr("Rewritten since"), ids_in(edition, "edited")),
        (tr("New entries"), ids_in(edition, "new")),
        (tr("Entries that are gone"), absences(edition, "gone")),
    ]
    lines = [tr("{name}: {text}", name=n, text=words.listed(ids)) for n, ids in labelled if ids]
    return Section(tr("Since the approval"), "" if lines else tr("Nothing has changed."), lines)


def as_edited(item: Item) -> Answer:
    """The evidence, under the editor's words if there are any."""
    answer = item.answer if item.written_by == "editor" else item.found.answer
    return replace(item.found, question=item.question, answer=answer)


def facts(words: Words, answer: Answer) -> list[tuple[str, str]]:
    tr = words.tr
    found = [
        (tr("How often"), answer.often),
        (tr("Rule"), answer.rule),
        (tr("Clearer wording"), answer.wording),
        *((tr("Also answered"), each) for each in other_answers(words, answer.entry)),
    ]
    return [(label, text) for label, text in found if text]


def _block(words: Words, item: Item) -> Block:
    tr, answer = words.tr, as_edited(item)
    stands = words.sentence(tr("; ").join(text for _, text in answer.standings))
    lines = [*facts(words, answer), (tr("Standing"), stands), *editor_facts(words, item)]
    paragraphs = answer.answer, *answer.readings
    return Block(item.id, answer.question, paragraphs, lines, answer.setting, answer.story)


def replay_of(spec: Spec, entry: Entry) -> Replay | None:
    if not entry.steps:
        return None
    if entry.origin == "ambiguity":
        other = entry.others[0]
        return record_fork(spec, (entry.game, other.game), (entry.steps, other.steps), entry.shared)
    case = entry.subject.name if isinstance(entry.subject, ir.Case) else None
    return record(spec, entry.game, entry.steps + entry.aftermath, case=case, loop=entry.loop)


def editors_json(edition: Edition) -> Json:
    faq, tr = edition.faq, edition.words.tr
    return {
        **game_json(faq.game),
        "agents": list(faq.agents),
        "games": faq.games,
        "seed": faq.seed,
        "lang": tr.tag,
        "lapses": lapses_json(faq.lapses),
        "entries": [_entry_json(faq, each) for each in edition.items.values()],
        "edition": "editors",
    }


def _trained_json(often: Frequency | None) -> Json | None:
    if not often:
        return None
    share = estimate_json(proportion(often.hits, often.games))
    return {"agent": often.agents[0], "games": often.games, "frequency": share}


def _entry_json(faq: Faq, item: Item) -> Json:
    original = {"question": item.found.question, "answer": item.found.answer}
    answer, entry, often = as_edited(item), item.entry, item.entry.frequency
    return {
        "id": item.id,
        "left_out": item.left_out,
        "state": item.status.state,
        "causes": list(item.status.causes),
        "written_by": item.written_by,
        "original": original if item.is_rewritten else None,
        "stands": standing(entry),
        "question": answer.question,
        "answer": answer.answer,
        "origin": entry.origin,
        "frequency": estimate_json(often and proportion(often.hits, often.games)),
        "trained": _trained_json(often and often.trained),
        "replay": replay_of(faq.spec, entry),
        "players": entry.game.players,
        "agents": often and list(often.agents or (faq.agents * often.players)[: often.players]),
        "standing": [key for key, _ in answer.standings],
        "rule": answer.rule or None,
        "place": place_in_spec(entry.basis.span),
        "authority": entry.basis.notes.authority,
        "wording": answer.wording or None,
        "assumed": list(answer.assumed),
        "readings": [
            {"name": other.ambiguity.name, "reading": other.reading.name, "text": text}
            for other, text in zip(entry.others, answer.readings, strict=not entry.is_settled)
        ],
        "rulings": list(map(ruling_json, entry.rulings)),
        "example": [answer.setting, *answer.story] if entry.steps else [],
    }
