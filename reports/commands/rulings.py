"""What `rulings` shows."""

from collections.abc import Iterator
from shlex import quote

from reports.languages.translator import Translator
from reports.output.documents import Json
from reports.output.tables import listed, paragraph, sections
from reports.queries.answers import Answer
from reports.queries.columns import Column
from reports.queries.recording import Recorded
from reports.stories.words import capitalised
from reports.summaries.rulings import ruling_json, signature
from rulespec.plurals import counted


def _summary(result: Recorded) -> str:
    new, known = (sum(bool(n.ruling) for n in each) for each in (result.added, result.known))
    verb = "Added" if result.is_written else "Would add"
    parts = [counted(known, "answer is", "answers are") + " there already"] * bool(known)
    parts += [counted(result.blank, "question has", "questions have") + " no answer"] * bool(
        result.blank
    )
    opening = f"{verb} {counted(new, 'ruling')} to {result.file}." if new else "No new ruling."
    return paragraph(f"{opening} {listed(parts)}." if parts else opening)


def _entry(result: Recorded, answer: Answer) -> Iterator[str]:
    span, ruling = answer.reply.span, answer.ruling
    row = f"{'Row' if span.cell else 'Line'} {span.line}"
    if not ruling:
        yield paragraph(f"{row} has no answer to a question.")
    else:
        question = answer.reply[Column.QUESTION].partition("\n")[0]
        yield paragraph(f"{row}: {question}", lead="", indent="  ")
        lines = [f"{ruling.name} = {ruling.reading}: {answer.choice}"] * bool(ruling.reading)
        lines += [f'In words: "{ruling.answer}"'] * bool(ruling.answer)
        lines += _advice(result, answer)
        yield from (paragraph(line, lead="  ", indent="    ") for line in lines)
    for remark in answer.remarks:
        yield paragraph(f"Kept as a comment: {remark}", lead="  ", indent="    ")


def _advice(result: Recorded, answer: Answer) -> Iterator[str]:
    ruling = answer.ruling
    assert ruling
    lacking = [what for what, has in (("name", ruling.author), ("date", ruling.date)) if not has]
    if len(lacking) < 2:
        yield f"{capitalised(signature(Translator(), ruling))}."
    if lacking:
        yield f"It has no {' or '.join(lacking)}."
    if ruling.question:
        yield "No ambiguity of the spec asks this, so it goes in the FAQ and changes no play."
    elif not ruling.reading:
        yield f"This changes no play. If it means a reading, add `= READING` after `{ruling.name}`."
    elif result.in_force[ruling.name] != ruling.reading:
        yield f"A later ruling keeps {result.in_force[ruling.name]} in force."


def _next_step(result: Recorded) -> str:
    game = quote(result.spec.name) + f" --with {quote(str(result.file))}" * result.is_variant
    if result.changes:
        changed = listed([f"{each.name} from {each.old} to {each.new}" for each in result.changes])
        effect = "This changes" if result.is_written else "This would change"
        advice = f"\nTo see which cases must follow: rulespec check {game}" * result.is_written
        return paragraph(f"{effect} the game: {changed}.") + advice
    is_new = result.is_written and any(each.ruling for each in result.added)
    return f"To see them in the FAQ: rulespec faq {game}" * is_new


def recorded_text(result: Recorded) -> str:
    entries = ("\n".join(_entry(result, each)) for each in result.added)
    return sections(_summary(result), *entries, _next_step(result))


def _answer_json(answer: Answer, *, is_new: bool) -> Json:
    assert answer.ruling
    question = answer.reply[Column.QUESTION]
    return ruling_json(answer.ruling) | {"question": question, "new": is_new}


def recorded_json(result: Recorded) -> Json:
    every = [*((each, True) for each in result.added), *((each, False) for each in result.known)]
    return {
        "file": str(result.file),
        "written": result.is_written,
        "rulings": [_answer_json(each, is_new=is_new) for each, is_new in every if each.ruling],
        "remarks": [
            {"row": each.reply.span.line, "text": text}
            for each, _ in every
            for text in each.remarks
        ],
        "blank": result.blank,
        "changes": [each._asdict() for each in result.changes],
    }
