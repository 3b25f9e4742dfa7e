"""What `answers` shows."""

from collections.abc import Iterator

from reports.asked.matching import Answers, Match
from reports.faqs.editions import Item
from reports.output.documents import Json, game_json
from reports.output.tables import Table, paragraph, sections
from rulespec.plurals import counted

_TITLES = {
    "none": "No entry",
    "perhaps": "Perhaps answered: see if one of these does",
    "likely": "Likely answered, by the first",
}


def _lines(match: Match) -> Iterator[str]:
    yield paragraph(match.question, lead=f"{match.line:>4}  ", indent=" " * 6)
    for item in match.entries:
        aside = " (not in the players' edition)" * bool(item.left_out)
        answer = f" {item.answer}" * (item is match.entries[0])
        yield paragraph(f"{item.id}{aside}: {item.question}{answer}", lead=" " * 8, indent=" " * 10)


def answers_text(result: Answers) -> str:
    found = {key: [each for each in result.matches if each.verdict == key] for key in _TITLES}
    none, perhaps, likely = map(len, found.values())
    summary = (
        f"Of {counted(len(result.matches), 'question')}, the FAQ likely answers {likely}, may "
        f"answer {perhaps}, and has no entry for {none}. They are matched by their words, so read "
        "an answer before you send it."
    )
    parts = (
        "\n".join([_TITLES[key], *(line for each in own for line in _lines(each))])
        for key, own in found.items()
        if own
    )
    return sections(paragraph(summary), *parts)


def answers_json(result: Answers) -> Json:
    def entry(item: Item) -> Json:
        texts = {"question": item.question, "answer": item.answer}
        return {"id": item.id, **texts, "left_out": item.left_out}

    return game_json(result.faq.game) | {
        "questions": [
            {
                "line": each.line,
                "question": each.question,
                "verdict": each.verdict,
                "fit": each.fit,
                "entries": list(map(entry, each.entries)),
            }
            for each in result.matches
        ]
    }


def answers_csv(result: Answers) -> Table:
    def cells(item: Item | None) -> tuple[str | None, ...]:
        return (item.id, item.question, item.answer, item.left_out) if item else (None,) * 4

    rows = [
        (each.line, each.question, each.verdict, *cells(item))
        for each in result.matches
        for item in each.entries or [None]
    ]
    return Table(("line", "question", "verdict", "id", "entry", "answer", "left_out"), rows)
