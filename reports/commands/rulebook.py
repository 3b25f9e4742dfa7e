"""What `rulebook` shows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from reports.output.documents import Json
from reports.output.tables import Cell, Table, listed, paragraph, sections
from reports.stories.words import place_in_spec
from reports.summaries.quotes import name_of, rule_names
from rulespec.plurals import counted
from rulespec.provenance import Quote
from rulespec.quotes.passages import Miss, Passage
from rulespec.quotes.references import CrossReference

# More than these would bury the sentences that have no rule yet.
_MOST_UNTESTED = 30
_MOST_HOLDERS = 3


def _place(passage: Passage) -> str:
    page = passage.sentence.page
    return f"{passage.file}, page {page}" if page else f"{passage.file}:{passage.line}"


def _summary(found: CrossReference) -> str:
    tally, total = Counter(each.status for each in found.originals), len(found.originals)
    ruled = tally["tested"] + tally["untested"]
    parts = [f"{counted(ruled, 'has a rule', 'have a rule')} ({tally['tested']:,} with a case)"]
    parts += [counted(tally["no_rule"], "needs none", "need none")] * bool(tally["no_rule"])
    parts.append(
        counted(tally["to_do"], "is to do", "are to do") if tally["to_do"] else "none is to do"
    )
    stale = counted(len(found.stale), "quote is stale", "quotes are stale")
    return paragraph(
        f"Of {counted(total, 'sentence')} in {_files(found.originals)}, {listed(parts)}. "
        f"{stale if found.stale else 'No quote is stale'}."
    )


def _files(passages: Sequence[Passage]) -> str:
    return listed([*dict.fromkeys(each.file for each in passages)]) or "the rulebook"


def _titled(title: str, lines: Iterable[str]) -> str:
    body = "\n".join(lines)
    return body and f"{title}\n{body}"


def _sentences(passages: Sequence[Passage], *, with_rules: bool = False) -> Iterator[str]:
    """Under their headings, each after its line, or in a PDF its page."""
    several = len({each.file for each in passages}) > 1
    for (file, heading), group in groupby(passages, lambda each: (each.file, each.heading)):
        if title := ": ".join(filter(None, [file * several, heading])):
            yield paragraph(title, indent="  ")
        for each in group:
            where = f"p.{each.sentence.page}" if each.sentence.page else each.line
            yield paragraph(each.text, lead=f"{where:>7}  ", indent=" " * 9)
            for line in _links(each) if with_rules else ():
                yield paragraph(line, lead=" " * 11, indent=" " * 13)


def _links(passage: Passage) -> Iterator[str]:
    for quote in (*passage.rules, *passage.questions):
        yield f"{name_of(quote)} (line {quote.part.span.line})"
    yield from (f"case {name}" for name in passage.cases)
    if passage.status == "no_rule":
        yield f"no rule: {passage.mark}" if passage.mark else "no rule"
    elif passage.status == "to_do":
        yield "to do"


def _misses(misses: Sequence[Miss], lead: str) -> Iterator[str]:
    for each in misses:
        yield paragraph(f'{place_in_spec(each.span)}: "{each.text}"', lead="  ", indent="      ")
        for near in each.near[:_MOST_HOLDERS]:
            yield paragraph(f'{lead} {_place(near)}: "{near.text}"', lead="    ", indent="      ")
        if not each.near:
            yield "    No sentence is like it. If it is not the rulebook's, add `by house`."


def rulebook_text(found: CrossReference, *, every: bool = False) -> str:
    """With `every`, each sentence is listed with what quotes it."""
    to_do = [each for each in found.originals if each.status == "to_do"]
    untested = [each for each in found.originals if each.status == "untested"]
    more = len(untested) - _MOST_UNTESTED
    rest = [f"  and {more:,} more, which --all lists"] * (more > 0)
    unquoted = (f"  {place_in_spec(each.span)}: {each}" for each in found.unquoted)
    lists = [
        _titled("Sentences with no rule", _sentences(to_do)),
        _titled(
            "Sentences with a rule and no case", [*_sentences(untested[:_MOST_UNTESTED]), *rest]
        ),
    ]
    return sections(
        _summary(found),
        _titled("Stale quotes", _misses(found.stale, "Nearest, at")),
        _titled("Quotes that fit several sentences: quote more", _misses(found.vague, "At")),
        _titled("Rules with no sentence", unquoted),
        *(["\n".join(_sentences(found.originals, with_rules=True))] if every else lists),
        _titled(f"Sentences that only {_files(found.added)} has", _sentences(found.added)),
    )


def rulebook_table(found: CrossReference) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (
            *(each.lang, each.file, each.line, each.text, each.status),
            *("; ".join(rule_names(each)), " ".join(each.cases)),
        )
        for each in found.passages
    ]
    return Table(("lang", "file", "line", "text", "status", "rules", "cases"), rows)


def _passage_json(passage: Passage) -> Json:
    return {"text": passage.text, "lang": passage.lang, "line": passage.line, "file": passage.file}


def _quote_json(quote: Quote) -> Json:
    part = quote.part
    return {"name": name_of(quote), "place": place_in_spec(part.span), "last_line": part.last_line}


def _miss_json(miss: Miss) -> Json:
    return {"quote": miss.text, "place": place_in_spec(miss.span)}


def rulebook_json(found: CrossReference) -> Json:
    return {
        "languages": list(found.languages),
        "sentences": [
            _passage_json(each)
            | {
                "rules": rule_names(each),
                "cases": each.cases,
                "status": each.status,
                "reason": each.mark or None,
                "page": each.sentence.page,
                "heading": each.heading or None,
                "quoted_by": [*map(_quote_json, (*each.rules, *each.questions))],
                "partners": [*map(_passage_json, each.partners)],
            }
            for each in found.passages
        ],
        "stale": [
            _miss_json(each) | {"nearest": next(map(_passage_json, each.near), None)}
            for each in found.stale
        ],
        "vague": [
            _miss_json(each) | {"sentences": [*map(_passage_json, each.near)]}
            for each in found.vague
        ],
        "unquoted": [
            {"name": str(each), "place": place_in_spec(each.span)} for each in found.unquoted
        ],
    }
