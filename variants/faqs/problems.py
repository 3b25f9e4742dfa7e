"""The checks that the rules violate, as questions of the FAQ."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from properties.checking.run import check
from properties.refusals import barred_moves
from rulespec import ir
from rulespec.provenance import Notes
from variants.faqs.entries import Entry, Problem, with_examples
from variants.faqs.games import Games
from variants.faqs.mining import Miner
from variants.faqs.topics import Key, Topic


def problem_entries(games: Games, asked: Sequence[Entry]) -> list[Entry]:
    """Over every survey that has been made, less those that are `asked` as edges."""
    miners = dict.fromkeys([games.miner(games.counts[0]), *games.miners.values()])
    found = with_examples(entry for miner in miners for entry in _problems(miner))
    edges = {e.subject.key for e in asked if isinstance(e.subject, Topic) and e.origin == "edge"}
    shown = (_witnessed(games, each) for each in found)
    return [each for each in shown if not _is_an_edge(games, each, edges)]


def _problems(miner: Miner) -> Iterator[Entry]:
    """The checks that some of these games violated, and those that the spec says are."""
    game, survey = miner.game, miner.survey
    knowns = {each.check: each for each in game.knowns}
    for finding, hits in survey.findings():
        violated, steps = finding.breach.check, finding.steps
        known, is_stuck = knowns.pop(violated, None), violated == ir.NEVER_STUCK
        yield Entry(
            "check",
            Problem(violated, known.reason if known else None),
            game,
            miner.citations.basis(finding.breach.span, Notes(), None),
            frequency := survey.frequency(hits),
            frequency.share,
            steps,
            loop=finding.loop,
            barred=tuple(barred_moves(survey.engine, steps[-1].after)) if is_stuck else (),
            proved=True,
        )
    for known in knowns.values():
        # Without an example, a name that the author gave a check would tell a player nothing.
        if known.check.subject and known.check.kind != "strategy":
            continue
        basis = miner.citations.basis(known.span, Notes(), None)
        is_counted = ir.CHECK_KINDS[known.check.kind].is_audited or known.check == ir.TERMINATES
        never = survey.frequency(0) if is_counted else None
        yield Entry("check", Problem(known.check, known.reason), game, basis, never)


def _witnessed(games: Games, entry: Entry) -> Entry:
    """A flaw that no game met may have a saved play. `check` judges whether that shows it."""
    assert isinstance(entry.subject, Problem)
    violated, game = entry.subject.check, entry.game
    if not entry.steps and any(each.check == violated for each in game.witnesses):
        report = check(games.spec, game.configuration, only=str(violated), budget=0, prove=False)
        for result in report.results:
            if result.check == violated and result.witness:
                found = result.witness.finding
                entry = replace(entry, steps=found.steps, loop=found.loop, proved=True)
    return entry


def _is_an_edge(games: Games, entry: Entry, edges: set[Key]) -> bool:
    """Whether a named check is `known` to fail at the step where one of them first comes up."""
    assert isinstance(entry.subject, Problem)
    if not (entry.subject.check.subject and entry.subject.reason and entry.steps):
        return False
    survey, (*earlier, last) = games.miner(entry.game.players).survey, entry.steps
    return any(
        edge.is_met(survey.engine, last) and not any(edge.is_met(survey.engine, s) for s in earlier)
        for edge in survey.topics
        if edge.key in edges
    )
