"""The texts of a query sheet, each in English and in the other language."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from engines.reference import Reference as Engine
from reports.faqs.contrasts import contrast
from reports.faqs.documents import rules_in_force
from reports.faqs.examples import Example
from reports.faqs.frequencies import share_text, table_text
from reports.faqs.scenes import CommonScene
from reports.languages.tags import reads_alike, usual_tag
from reports.languages.translator import Translator
from reports.queries.columns import Column, Reference, headings, letters, question_digest
from reports.stories.checks import check_statement
from reports.stories.divergence import difference_text
from reports.stories.words import Words
from reports.summaries.proposals import learn_questions
from rulespec import ir
from rulespec.quotes.passages import Passage
from rulespec.quotes.references import CrossReference, if_readable
from variants import Ambiguities, Estimate
from variants.faqs.entries import Entry
from variants.faqs.readings import ambiguity_entry
from variants.faqs.reruns import contrasted
from variants.grouping import grouped
from variants.readings.judgements import Judgement


@dataclass(frozen=True)
class Query:
    """`choices` go by their letters."""

    cells: dict[Column, str]
    choices: dict[str, str]


@dataclass(frozen=True)
class Sheet:
    name: str
    translators: tuple[Translator, ...]
    title: str
    about: tuple[str, ...]
    rows: tuple[Query, ...]

    def both(self, text: Callable[[Translator], str]) -> str:
        return _both(self.translators, text)

    @property
    def headings(self) -> dict[Column, str]:
        return {each: self._heading(each) for each in Column}

    def _heading(self, column: Column) -> str:
        return self.both(lambda tr: headings(tr)[column])


def _both(
    translators: Sequence[Translator], text: Callable[[Translator], str], gap: int = 1
) -> str:
    return ("\n" * gap).join(filter(None, dict.fromkeys(map(text, translators))))


def sheet_of(result: Ambiguities, other: Translator, notices: list[str]) -> Sheet:
    """The weightiest first. It leaves out what has a ruling, or is proved to change nothing."""
    translators = (other,) if other.is_english else (Translator(), other)
    book = if_readable(result.spec, notices)
    learn_questions(other, result.judgements)
    doubts = grouped(result.judgements, lambda each: each.ambiguity.name).values()
    together = {each.alternative.ambiguity.name for each in result.pairs}
    wanted = [
        own
        for own in doubts
        if not own[0].is_answered
        and (own[0].ambiguity.name in together or any(each.verdict != "same" for each in own))
    ]
    rows = (_query(result, translators, book, *each) for each in enumerate(wanted, start=1))

    def title(tr: Translator) -> str:
        return tr("{game}: questions for the publisher", game=tr.lookup(result.game.title))

    about = zip(*(_about(tr) for tr in translators), strict=True)
    return Sheet(
        result.spec.path.stem,
        translators,
        _both(translators, title),
        tuple(filter(None, ("\n".join(filter(None, dict.fromkeys(each))) for each in about))),
        tuple(rows),
    )


def _about(tr: Translator) -> list[str]:
    return [
        tr(
            "For each question, give the letter of your choice, or answer in your own words, or do"
            " both. Please add your name and the date. Any question may be left blank."
        ),
        tr("The figures and examples come from a program that plays by the rules."),
        tr.credit,
    ]


def _query(
    result: Ambiguities,
    translators: Sequence[Translator],
    book: CrossReference | None,
    number: int,
    own: Sequence[Judgement],
) -> Query:
    ambiguity, game = own[0].ambiguity, own[0].game
    lettered = dict(zip(letters(), ambiguity.readings, strict=False))
    letter_of = {reading.name: letter for letter, reading in lettered.items()}

    def choice(reading: ir.Reading) -> str:
        return _both(translators, lambda tr: Words(game, tr).reading(ambiguity, reading))

    def stake(tr: Translator) -> str:
        return "\n".join(_stake(Words(game, tr), result, own, letter_of))

    entry = contrasted(Engine, ambiguity_entry(game, ambiguity, own))
    question = _both(translators, lambda tr: tr.lookup(ambiguity.question))
    choices = {letter: choice(reading) for letter, reading in lettered.items()}
    names = {letter: name for name, letter in letter_of.items()}
    reference = Reference(ambiguity.name, names, question_digest(question), result.spec.path.stem)
    sentence, translation = _sentence(ambiguity, book, translators[-1])
    cells = {
        Column.NUMBER: str(number),
        Column.SENTENCE: sentence,
        Column.TRANSLATION: translation,
        Column.QUESTION: question,
        Column.CHOICES: "\n".join(f"{letter}. {text}" for letter, text in choices.items()),
        Column.STAKE: _both(translators, stake, gap=2),
        Column.EXAMPLE: _both(translators, lambda tr: _example(entry, own, letter_of, tr), gap=2),
        Column.REFERENCE: str(reference),
    }
    return Query(cells, choices)


def _sentence(
    ambiguity: ir.Ambiguity, book: CrossReference | None, tr: Translator
) -> tuple[str, str]:
    """The rulebooks' own words, or else the spec's `source` and the catalogue's."""
    source, span = ambiguity.notes.source or "", ambiguity.span
    found = (book.find(source) or book.behind(span.file, span.line)) if book else []
    if book and found:
        every = dict.fromkeys(other for each in found for other in (each, *each.partners))
        by_language = grouped(every, lambda each: each.lang)
        first, *others = book.languages
        shown = [each for each in others if _is_for(each, tr)] or others * _is_for(first, tr)
        if original := by_language.get(first):
            if shown and (shown[0] in by_language or shown[0] in book.aligned):
                lacking = tr("(The translation has no such sentence.)")
                return _cited(original), _cited(by_language.get(shown[0], ())) or lacking
            return _cited(original), _from_catalogue(source, tr)
    place = f"\n({ambiguity.notes.place})" if ambiguity.notes.place else ""
    return source + place, _from_catalogue(source, tr)


def _is_for(language: str, tr: Translator) -> bool:
    tag = usual_tag(language)
    return bool(tag and reads_alike(tag, tr.tag))


def _from_catalogue(source: str, tr: Translator) -> str:
    return found if (found := tr.lookup(source)) != source else ""


def _cited(passages: Sequence[Passage]) -> str:
    if not passages:
        return ""
    first = passages[0].sentence
    label = first.label if first.kind != "heading" else ""
    where = ", ".join(
        filter(None, [passages[0].heading, label, f"p. {first.page}" * bool(first.page)])
    )
    return " ".join(dict.fromkeys(each.text for each in passages)) + (where and f"\n({where})")


def _stake(
    words: Words, result: Ambiguities, own: Sequence[Judgement], letter_of: dict[str, str]
) -> Iterator[str]:
    tr = words.tr
    yield from (tr("Supposing: {text}", text=n) for n in rules_in_force(words, result.spec))
    yield tr("We now follow {choice}.", choice=letter_of[own[0].default.name])
    for each in own:
        effects = words.sentences(*_effects(Words(each.other, tr), result, each))
        yield tr("With {choice}: {effects}", choice=letter_of[each.reading.name], effects=effects)
    if any(each.game.assumptions or each.other.assumptions for each in own):
        yield words.sentence(tr("rests on assumed data"))


def _effects(words: Words, result: Ambiguities, each: Judgement) -> Iterator[str]:
    tr, games = words.tr, each.games - each.unfinished

    def share(estimate: Estimate) -> str:
        return share_text(words, round(estimate.value * games), games)

    if any(n.alternative.reading is each.reading for n in result.pairs):
        yield tr("It matters only together with the answer to another question.")
    elif each.verdict == "same":
        yield tr("Proved to make no difference.")
    elif each.verdict == "unread":
        yield tr("No rule in the program depends on this, so its effect is unknown.")
    elif each.verdict == "open":
        yield tr("No game was found in which it matters.")
    elif games:
        table = table_text(words, each.game.players, result.agents)
        often = tr("{share}, with {table}", share=share(each.games_affected), table=table)
        yield tr("The readings differ in {frequency}.", frequency=often)
    if each.verdict == "differs" and each.winner_changed.value > 0:
        if each.games_parted.value > 0:
            yield tr("The winner changes in {share}, or more.", share=share(each.winner_changed))
        else:
            yield tr("The winner changes in {share}.", share=share(each.winner_changed))
    elif each.effect:
        points = f"{100 * abs(each.shift.value):.1f}"
        yield tr("Someone's chance of winning moves by {points} points.", points=points)
    if (skilled := each.skilled) and skilled.winner_changed.value > 0:
        changed = round(skilled.winner_changed.value * skilled.games)
        often = share_text(words, changed, skilled.games)
        yield tr("Among trained players, the winner changes in {share}.", share=often)
    for broken in each.breaks:
        claim = check_statement(words, broken.check)
        yield tr("This then fails: “{claim}”.", claim=claim)


def _example(
    entry: Entry, own: Sequence[Judgement], letter_of: dict[str, str], tr: Translator
) -> str:
    """Where the two plays look alike so far, it ends with what differs unseen."""
    example = Example(words := Words(entry.game, tr), entry)
    lines = [example.setting(CommonScene([], tr)), *example.lines()]
    shown = next(each for each in own if each.reading is entry.others[0].reading)
    if shown.divergence and entry.shared:
        found = contrast(words, entry, entry.others[0])
        if not (found.ours or found.theirs):
            names = letter_of[shown.default.name], letter_of[shown.reading.name]
            lines[-1] = difference_text(shown.divergence, names, tr)
    return "\n".join(filter(None, lines))
