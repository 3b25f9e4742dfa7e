"""Doubts written out as the lines that would declare them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

from rulespec.amendments import Amendment
from rulespec.configuration import Choice, Configuration
from rulespec.diagnostics import InputError, Span
from rulespec.doubts.misreadings import misreadings
from rulespec.doubts.questions import QUESTIONS, Phrase
from rulespec.doubts.sentences import Cues, Sentences
from rulespec.doubts.silences import silences
from rulespec.doubts.sites import Doubt, Sites
from rulespec.doubts.writing import Unwritable, Writer
from rulespec.lint.reach import names_in
from rulespec.quotes.references import CrossReference
from rulespec.spec import Spec
from rulespec.syntax import nodes
from rulespec.syntax.tokens import string_literal


@dataclass(frozen=True, eq=False)
class Proposal:
    """`spec` has the `amendment`, and compiles under both readings. `span` is the line in doubt.

    `phrases` are the question and the readings' texts, as they were put together.
    """

    topic: str
    span: Span
    change: str
    amendment: Amendment
    spec: Spec
    phrases: tuple[Phrase, ...] = ()


def proposals(
    spec: Spec, configuration: Configuration, book: CrossReference | None = None
) -> Iterator[Proposal]:
    """Those with a cue first, and then each topic in turn. Each is compiled as it is asked for."""
    sites = Sites(spec, configuration, Sentences(spec, book))
    alike = defaultdict[Hashable, list[Doubt]](list)
    for doubt in (*silences(sites), *misreadings(sites)):
        if unused_name(doubt.name, ()) not in sites.rules.ambiguities:
            alike[doubt.topic, *doubt.blanks.items()].append(doubt)
    taken, seen, ranked = names_of(spec), Counter[str](), []
    for first, *rest in alike.values():
        taken.add(name := unused_name(first.name, taken))
        rank = seen[first.topic], not first.is_cued, [*QUESTIONS].index(first.topic)
        ranked.append((rank, replace(first, name=name), rest))
        seen[first.topic] += 1
    for _, first, rest in sorted(ranked, key=lambda each: each[0]):
        # One question has one answer in all its places, unless two of them share a line.
        whole = replace(first, write=partial(_write_all, [first, *rest]))
        found = _proposal(spec, configuration, whole)
        yield from filter(None, [found or (rest and _proposal(spec, configuration, first))])


def _write_all(doubts: Sequence[Doubt], writer: Writer) -> None:
    for each in doubts:
        each.write(writer)


def names_of(spec: Spec) -> set[str]:
    """But for a ruling's, which may be the answer to an earlier proposal."""
    parts = nodes.walk([each for each in spec.declarations if each.keyword != "ruling"])
    return names_in(parts) | {
        n.name for n in parts if isinstance(n, nodes.Declaration | nodes.Member)
    }


def unused_name(wanted: str, taken: Collection[str]) -> str:
    wanted = re.sub(r"\W+", "_", wanted).strip("_")
    return next(name for n in count(1) if (name := wanted + f"_{n}" * (n > 1)) not in taken)


def _proposal(spec: Spec, configuration: Configuration, doubt: Doubt) -> Proposal | None:
    question, blanks = QUESTIONS[doubt.topic], tuple(doubt.blanks.items())
    asked, *answers = (
        Phrase(n, None, blanks) for n in (question.text, *question.readings.values())
    )
    readings = dict(zip(question.readings, map(str, answers), strict=True))
    made = amended(
        spec, configuration, doubt.name, str(asked), readings, doubt.sentence, doubt.write
    )
    return made and Proposal(doubt.topic, doubt.span, doubt.change, *made, (asked, *answers))


def amended(
    spec: Spec,
    configuration: Configuration,
    name: str,
    question: str,
    readings: Mapping[str, str],
    sentence: Cues | None,
    write: Callable[[Writer], None],
) -> tuple[Amendment, Spec] | None:
    """None unless the very lines that would be printed compile."""
    lines = [f"ambiguity {name} {string_literal(question)}:"]
    if sentence:
        quote = sentence.quote
        place = f" at {string_literal(quote.place)}" if quote and quote.place else ""
        authority = f" by {quote.authority}" if quote and quote.authority else ""
        lines.append(f"    source {string_literal(sentence.text)}{place}{authority}")
    lines += (f"    with {each}" for each in configuration.variants if each.isidentifier())
    lines += (f"    reading {each} {string_literal(text)}" for each, text in readings.items())
    try:
        write(writer := Writer(spec, name, [*readings]))
        amendment = Amendment(name, "\n".join(lines), tuple(writer.rewrites))
        changed = spec.amended(amendment)
        changed.game(configuration)
        changed.game(
            configuration.overlaid(Configuration(readings=(Choice(name, [*readings][1]),)))
        )
    except (Unwritable, InputError):
        return None
    return amendment, changed
