"""What each row of an answered sheet rules. Words are never taken for a choice."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from reports.queries.columns import Column, Reference, question_digest, reference_in
from reports.queries.dates import iso_date
from reports.queries.replies import Reply
from rulespec import Spec
from rulespec.diagnostics import Diagnostic, error, warning
from rulespec.provenance import Ruling
from rulespec.quotes.matching import folded
from rulespec.syntax import nodes
from variants.grouping import grouped

_OPTION = re.compile(r"(?:^|\n)([A-Z]{1,2})\. ")
_LETTER = re.compile(r"[(\[]?([A-Za-z]{1,2})[)\].。、]?")


@dataclass(frozen=True)
class Answer:
    """`choice` is the text of the reading that was picked. `remarks` are all else that was written.

    A row with no answer has no `ruling`, and `is_blank` if it is one of our questions.
    """

    reply: Reply
    ruling: Ruling | None
    choice: str = ""
    remarks: tuple[str, ...] = ()
    is_blank: bool = False


class Interpreter:
    """`author` and `date` stand in for blank cells."""

    def __init__(self, spec: Spec, author: str, date: str, warnings: list[Diagnostic]) -> None:
        self._game, self._author, self._date = spec.path.stem, author, date
        self._warnings = warnings
        declared = nodes.walk(spec.declarations)
        self._asked = {each.name: each for each in declared if isinstance(each, nodes.Ambiguity)}

    def answers(self, replies: Sequence[Reply]) -> list[Answer]:
        own = [reference_in(each[Column.REFERENCE]) for each in replies]
        references = [each for each in own if each]
        is_ours = any(each.game == self._game or each.name in self._asked for each in references)
        if references and not is_ours:
            cause = f"this sheet was written for `{references[0].game}`, and not for `{self._game}`"
            raise error("table", replies[0].span, cause, "name that game's spec")
        # A sort that leaves out the last column parts the references from their rows.
        by_question = grouped(references, lambda each: each.question)
        found = []
        for reply, reference in zip(replies, own, strict=True):
            fitting = by_question.get(question_digest(reply[Column.QUESTION]), [])
            if reference not in fitting:
                is_one = len({each.name for each in fitting}) == 1
                reference = fitting[0] if is_one else self._from_the_spec(reply)
            found.append(self._answer(reply, reference))
        return self._without_conflicts(found)

    def _from_the_spec(self, reply: Reply) -> Reference | None:
        """With no reference, only the very words of the spec will do."""
        question = folded(reply[Column.QUESTION].partition("\n")[0])
        found = [each for each in self._asked.values() if folded(each.question) == question]
        if len(found) != 1:
            return None
        names = {folded(each.text): each.name for each in found[0].readings}
        texts = {letter: folded(own[0]) for letter, own in _options(reply).items()}
        readings = {letter: names[text] for letter, text in texts.items() if text in names}
        return Reference(found[0].name, readings, "", self._game)

    def _answer(self, reply: Reply, reference: Reference | None) -> Answer:
        question = reply[Column.QUESTION]
        said = [each for each in (reply[Column.CHOICE], reply[Column.WORDS]) if each]
        if not (said and question):
            remarks = reply.extras if reference else (*reply.cells.values(), *reply.extras)
            return Answer(reply, None, remarks=remarks, is_blank=bool(reference))
        options = _options(reply)
        picks = [_picked(each, options) for each in said]
        letter = next(iter(picked)) if len(picked := set(picks) - {""}) == 1 else ""
        choice = options[letter][0] if letter else ""
        words = [
            options[pick][0] if pick else text
            for text, pick in zip(said, picks, strict=True)
            if not letter or not pick
        ]
        name = reference.name if reference else f"query_{question_digest(question)}"
        reading = reference.readings.get(letter, "") if reference else ""
        declared = self._asked.get(name)
        if declared and reading not in (each.name for each in declared.readings):
            reading = ""
        if letter and not (declared and reading):
            words.insert(0, choice)
        # The second line of a question of ours is its translation.
        question = question.partition("\n")[0] if reference else question
        author = " ".join((reply[Column.AUTHOR] or self._author).split())
        asked = "" if declared else " ".join(question.split())
        ruling = Ruling(name, asked, reading, _joined(words), author, self._on(reply), reply.span)
        return Answer(reply, ruling, choice, reply.extras)

    def _on(self, reply: Reply) -> str:
        written = " ".join(reply[Column.DATE].split())
        if written and not iso_date(written):
            cause = f"it is not certain which day `{written}` is, so it is kept as it is written"
            self._warnings.append(warning("table", reply.span, cause, "write it as 2027-01-31"))
        return iso_date(written) or written or self._date

    def _without_conflicts(self, answers: list[Answer]) -> list[Answer]:
        """Choices that disagree are kept as words, unless their dates show which came last."""
        rulings = (each.ruling for each in answers if each.ruling and each.ruling.reading)
        disputed = set()
        for name, own in grouped(rulings, lambda each: each.name).items():
            if all(iso_date(each.date) for each in own):
                own = [each for each in own if each.date == max(other.date for other in own)]
            if len({each.reading for each in own}) > 1:
                disputed.add(name)
                cause = f"rows choose differently for `{name}`, so no choice is put in force"
                hint = "keep one of them, or date them"
                self._warnings.append(warning("table", own[-1].span, cause, hint))
        return [_as_words(n) if n.ruling and n.ruling.name in disputed else n for n in answers]


def _as_words(answer: Answer) -> Answer:
    assert answer.ruling
    if not answer.ruling.reading:
        return answer
    words = [answer.choice] * (not answer.ruling.question) + [answer.ruling.answer]
    return replace(answer, ruling=replace(answer.ruling, reading="", answer=_joined(words)))


def _joined(parts: Sequence[str]) -> str:
    """Each on its own line, and with a stop if another follows, since lines are run together."""
    *first, last = [each for each in parts if each] or [""]
    return "\n".join([*(each + "." * each[-1].isalnum() for each in first), last])


def _options(reply: Reply) -> dict[str, list[str]]:
    """By letter, the text in each language."""
    _, *parts = _OPTION.split(reply[Column.CHOICES])
    return {n: text.split("\n") for n, text in zip(parts[::2], parts[1::2], strict=True)}


def _picked(text: str, options: dict[str, list[str]]) -> str:
    """The letter that it is, or whose very text it is. "Yes?" and "not B" are neither."""
    plain = unicodedata.normalize("NFKC", text).strip()
    letter = found[1].upper() if (found := _LETTER.fullmatch(plain)) else ""

    def fits(own: str, texts: list[str]) -> bool:
        forms = {folded(lead + n) for n in (*texts, "\n".join(texts)) for lead in ("", f"{own}. ")}
        return own == letter or (folded(plain) in forms - {""} and not plain.endswith("?"))

    fitting = [own for own, texts in options.items() if fits(own, texts)]
    return fitting[0] if len(fitting) == 1 else ""
