"""The questions about cards and effects: found in the code, checked, and cut to the best."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import Code, play_code, walk
from rulespec.provenance import Notes
from variants.faqs.effects.leads import Lead
from variants.faqs.effects.prose import Sources
from variants.faqs.effects.uses import Effects
from variants.faqs.entries import Entry
from variants.faqs.games import Games
from variants.faqs.mining import Miner
from variants.faqs.raised.cards.blocks import blocks
from variants.faqs.raised.cards.equalities import shared_points, standoffs
from variants.faqs.raised.cards.explanations import CardText, Explainer, RuleText, Situation
from variants.faqs.raised.cards.meetings import meetings, worths
from variants.faqs.raised.cards.precedence import Precedence, precedences
from variants.faqs.raised.cards.quitting import quits
from variants.faqs.raised.cards.restrictions import Limit, choices, limits
from variants.faqs.raised.cards.shortfalls import EmptySource, clamps, empty_sources
from variants.faqs.raised.cards.targets import Oneself, targets
from variants.faqs.topics import Topic
from variants.grouping import grouped

# More of one kind would pad the FAQ. A card's text is asked once for each card.
_MOST_OF_A_KIND = 4
_MOST_CARDS = 24
# An author who has written this many entries has chosen which rules to say again.
_CURATED = 15


def leads(game: ir.Game, sources: Sources) -> list[Lead]:
    """The likeliest questions first, and one for each id."""
    effects = Effects(game)
    explainer, blocking = Explainer(effects, sources), list(blocks(effects))
    found = [*blocking, *targets(effects, blocking), *meetings(effects), *standoffs(effects)]
    found += (
        *precedences(effects),
        *choices(effects),
        *empty_sources(effects, sources),
        *shared_points(effects),
    )
    found += (*explainer.situations(), *clamps(effects), *worths(effects), *quits(effects))
    found += limits(effects, {span for each in found for span in each.spans})
    found += (*explainer.cards(), *explainer.rules())
    return [
        first._replace(spans=tuple(span for each in (first, *rest) for span in each.spans))
        for first, *rest in grouped(found, _id).values()
        if all(each.subject == first.subject for each in rest)
    ]


def _id(lead: Lead) -> tuple[str, ...]:
    return lead.subject.kind, *lead.subject.names


def effect_entries(
    games: Games, answered: Collection[Span], written: Sequence[Entry]
) -> list[Entry]:
    """What holds for every number of players, and is not among what the author has `written`."""
    # Alone, a player meets none of the rules about rivals.
    fewest, *others = [each for each in games.counts if each > 1] or games.counts
    miner = games.miner(fewest)
    game, sources = miner.game, Sources(games.spec, miner.game)
    written = [each for each in written if _is_answered(each)]
    is_curated = len(written) >= _CURATED
    asked = {*_told(written), *_zones_asked(game, written)}
    told = asked.union(answered)

    def is_asked(lead: Lead) -> bool:
        # Many cases draw in passing, and few of them from an empty zone.
        is_passed = isinstance(lead.subject, EmptySource) and not is_curated
        return not (asked if is_passed else told).isdisjoint(lead.spans)

    kept = [
        each
        for each in leads(game, sources)
        if not is_asked(each) and not (is_curated and _is_restated(each)) and _is_met(miner, each)
    ]

    def holding_in(other: ir.Game, among: list[Lead]) -> list[Lead]:
        subjects = {each.subject for each in leads(other, sources)} if among else set()
        return [each for each in among if each.subject in subjects]

    for players in others:
        kept = holding_in(games.game(players), kept)
    if fewest != games.counts[0]:
        alone = {_id(each): each.subject for each in leads(games.game(1), sources)}
        kept = [each for each in kept if alone.get(_id(each), each.subject) == each.subject]
    kept = sure = list(_best(kept))
    for other in games.other_readings(game) if kept else ():
        sure = holding_in(other.game, sure)
    return [_entry(miner, each, n, is_sure=each in sure) for n, each in enumerate(kept)]


def _is_restated(lead: Lead) -> bool:
    """Whether a rulebook most likely says it outright."""
    if isinstance(lead.subject, Oneself):
        return not lead.subject.is_allowed
    return isinstance(lead.subject, CardText | RuleText | Situation | Limit | Precedence)


def _is_answered(entry: Entry) -> bool:
    """Whether a player would be given its answer. One that a situation lacks is made for it."""
    notes = getattr(entry.subject, "notes", Notes())
    is_made = notes.situation and (notes.source or entry.acts)
    return bool(notes.answer or is_made) and not entry.outdated


def _told(written: Sequence[Entry]) -> Iterator[Span]:
    for entry in written:
        yield entry.basis.span
        if entry.origin == "edge" and entry.basis.owner:
            yield entry.basis.owner.span


def _zones_asked(game: ir.Game, written: Sequence[Entry]) -> Iterator[Span]:
    """Those whose size decides an edge that is answered, by itself or by a case."""
    names = {n.name for e in written for n in getattr(e.subject, "notes", Notes()).about}
    names |= {each.name for each in game.edges if each.notes.answer}
    tests: list[Code] = [e.condition for e in game.edges if e.condition and e.name in names]
    for branch in (each for each in walk(play_code(game)) if isinstance(each, ir.If)):
        marks = (game.sites[each.site] for each in branch.then if isinstance(each, ir.Visit))
        if any(each.kind == "edge" and each.name in names for each in marks):
            tests.append(branch.condition)
    return (each.of.zone.span for each in walk(tests) if isinstance(each, ir.Size))


def _topics(miner: Miner, lead: Lead) -> list[Topic]:
    return [each for each in miner.survey.topics if each.span in lead.spans]


def _is_met(miner: Miner, lead: Lead) -> bool:
    """A limit that never refused a move is there for the engine's sake."""
    topics = _topics(miner, lead) if isinstance(lead.subject, Limit) else []
    return not topics or miner.survey.hits(*topics) > 0


def _best(found: list[Lead]) -> Iterator[Lead]:
    taken = Counter[type]()
    for lead in found:
        kind = type(lead.subject)
        taken[kind] += 1
        if taken[kind] <= (_MOST_CARDS if kind is CardText else _MOST_OF_A_KIND):
            yield lead


def _entry(miner: Miner, lead: Lead, rank: int, *, is_sure: bool) -> Entry:
    """What another reading would answer otherwise stands only as our reading."""
    span = lead.spans[0] if lead.spans else miner.game.phases[0].span
    basis = miner.citations.basis(span, lead.notes or Notes(), lead.site)
    if not is_sure:
        basis = replace(basis, notes=replace(basis.notes, authority="house"))
    topics = _topics(miner, lead)
    frequency = miner.survey.often(*topics) if topics else None
    weight = 1 / (2 + rank)
    steps, _ = miner.survey.example(topics[0]) if lead.has_example and topics else ((), ())
    return Entry(
        "mined", lead.subject, miner.game, basis, frequency, weight, steps, counts_rule=True
    )
