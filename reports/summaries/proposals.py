"""Readings that no ambiguity declares: their questions in any language, and their lines."""

from collections.abc import Iterable, Iterator
from textwrap import dedent, indent

from reports.languages.translator import Translator, fill
from reports.output.documents import Json
from reports.stories.words import place_in_spec
from reports.summaries.figures import estimate_json
from rulespec.doubts.proposals import Proposal
from rulespec.doubts.questions import Phrase
from variants.readings.judgements import Judgement


def learn_questions(tr: Translator, judgements: Iterable[Judgement]) -> None:
    """No catalogue has a discovered question whole, so it is put together from its parts."""

    def translated(phrase: Phrase) -> str:
        if phrase.context == "code":
            return phrase.text
        blanks = {
            name: translated(each) for name, each in phrase.blanks if f"{{{name}}}" in phrase.text
        }
        return fill(tr.lookup(phrase.text, phrase.context), blanks)

    for each in judgements:
        for phrase in each.proposal.phrases if each.proposal else ():
            tr.learn(str(phrase), translated(phrase))


def declaring_lines(tr: Translator, proposal: Proposal) -> Iterator[str]:
    yield tr("To declare it, add:")
    yield indent(proposal.amendment.declaration, "    ")
    for each in proposal.amendment.rewrites:
        place = place_in_spec(each.span) + f"-{each.line + len(each.old) - 1}" * (len(each.old) > 1)
        yield tr("and in place of {place}, write:", place=place)
        yield indent(dedent("\n".join(each.new)), "    ")


def origin_json(each: Judgement) -> Json:
    proposal = each.proposal
    span = proposal.span if proposal else each.ambiguity.span
    return {
        "origin": "discovered" if proposal else "declared",
        "place": place_in_spec(span),
        "line": span.line,
        "change": proposal and proposal.change,
        "declaration": proposal and proposal.amendment.declaration,
        "rewrites": proposal
        and [
            {"file": n.file, "line": n.line, "old": [*n.old], "new": [*n.new]}
            for n in proposal.amendment.rewrites
        ],
    }


def skilled_json(each: Judgement) -> Json | None:
    if not each.skilled:
        return None
    return {
        "agent": each.skilled.agent,
        "games": each.skilled.games,
        "games_affected": estimate_json(each.skilled.games_affected),
        "games_parted": estimate_json(each.skilled.games_parted),
        "winner_changed": estimate_json(each.skilled.winner_changed),
        "win_rate_difference": estimate_json(each.skilled.win_rate_difference),
        "score_difference": estimate_json(each.skilled.score_difference),
    }
