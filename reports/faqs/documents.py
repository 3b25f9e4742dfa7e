"""The FAQ as Markdown and as JSON."""

from collections.abc import Iterator
from pathlib import Path

from engines.play.replays import Replay, record, record_fork
from reports.faqs.answers import Answer, sections
from reports.faqs.editions import Edition, Item, footnote
from reports.faqs.frequencies import table_text
from reports.faqs.rulings import other_answers
from reports.faqs.standings import standing
from reports.languages.translator import Translator, fill
from reports.output.documents import Json, game_json
from reports.output.escaping import markdown
from reports.stories.words import Words, place_in_spec
from reports.summaries.figures import estimate_json
from reports.summaries.lapses import lapses_json
from reports.summaries.rulings import ruling_json
from rulespec import Spec, ir
from variants.faqs.entries import Entry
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


def faq_markdown(faq: Faq, tr: Translator | None = None) -> str:
    words = Words(faq.game, tr)
    tr = words.tr
    blocks = [f"# {markdown(faq_title(words))}", markdown(preface(words, faq))]
    if in_force := rules_in_force(words, faq.spec):
        blocks += [markdown(tr("These answers are for the game with:")), _bullets(in_force)]
    for title, found in sections(faq, tr):
        blocks.append(f"## {markdown(title)}")
        blocks += [block for each in found for block in _entry_markdown(words, each)]
    if assumed := assumed_lines(words):
        note = tr("No source gives these, so we assumed them. The frequencies rest on them.")
        blocks += [f"## {markdown(tr('Assumed data'))}", markdown(note), _bullets(assumed)]
    return "\n\n".join(filter(None, [*blocks, markdown(tr.credit)]))


def players_markdown(faq: Faq, tr: Translator | None = None) -> str:
    edition = Edition(faq, tr)
    words = edition.words
    blocks = [f"# {markdown(faq_title(words))}"]
    if in_force := rules_in_force(words, faq.spec):
        blocks += [markdown(words.tr("These answers are for the game with:")), _bullets(in_force)]
    for title, items in edition.topics:
        blocks.append(f"## {markdown(title)}")
        for each in items:
            blocks += [f"### {markdown(each.question)}", markdown(each.answer)]
            blocks += [f"*{markdown(note)}*"] if (note := footnote(words, each)) else []
    return "\n\n".join(filter(None, [*blocks, markdown(words.tr.credit)]))


def _bullets(lines: list[str] | tuple[str, ...]) -> str:
    return "\n".join(f"- {markdown(line)}" for line in lines)


def facts(words: Words, answer: Answer) -> list[tuple[str, str]]:
    tr = words.tr
    found = [
        (tr("How often"), answer.often),
        (tr("Rule"), answer.rule),
        (tr("Clearer wording"), answer.wording),
        *((tr("Also answered"), each) for each in other_answers(words, answer.entry)),
    ]
    return [(label, text) for label, text in found if text]


def _entry_markdown(words: Words, answer: Answer) -> Iterator[str]:
    def fact(label: str, text: str) -> str:
        form = markdown(tr("{name}: {text}", name="{name}", text="{text}"))
        return "- " + fill(form, {"name": f"**{markdown(label)}**", "text": markdown(text)})

    tr = words.tr
    yield f"### {markdown(answer.question)}"
    yield from map(markdown, (answer.answer, *answer.readings))
    standing = words.sentence(tr("; ").join(text for _, text in answer.standings))
    lines = [fact(*each) for each in (*facts(words, answer), (tr("Standing"), standing))]
    if answer.setting:
        lines.append(fact(tr("Example"), answer.setting))
        lines += [f"  {n}. {markdown(line)}" for n, line in enumerate(answer.story, start=1)]
    yield "\n".join(lines)


def replay_of(spec: Spec, entry: Entry) -> Replay | None:
    if not entry.steps:
        return None
    if entry.origin == "ambiguity":
        other = entry.others[0]
        return record_fork(spec, (entry.game, other.game), (entry.steps, other.steps), entry.shared)
    case = entry.subject.name if isinstance(entry.subject, ir.Case) else None
    return record(spec, entry.game, entry.steps + entry.aftermath, case=case, loop=entry.loop)


def faq_json(faq: Faq, tr: Translator | None = None) -> Json:
    tr = tr or Translator()
    return {
        **game_json(faq.game),
        "agents": list(faq.agents),
        "games": faq.games,
        "seed": faq.seed,
        "lang": tr.tag,
        "lapses": lapses_json(faq.lapses),
        "entries": [_entry_json(faq, each) for each in Edition(faq, tr).items.values()],
    }


def _entry_json(faq: Faq, item: Item) -> Json:
    answer, entry, often = item.found, item.entry, item.entry.frequency
    return {
        "id": item.id,
        "left_out": item.left_out,
        "stands": standing(entry),
        "question": answer.question,
        "answer": answer.answer,
        "origin": entry.origin,
        "frequency": estimate_json(often and proportion(often.hits, often.games)),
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
