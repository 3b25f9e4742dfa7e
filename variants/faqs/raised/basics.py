"""The questions about a game as a whole, in the order in which play meets them."""

from collections.abc import Collection, Sequence

from variants.faqs.entries import Entry
from variants.faqs.games import Games
from variants.faqs.raised.cards.explanations import RuleText
from variants.faqs.raised.game.claims import claim_entries
from variants.faqs.raised.game.context import Context
from variants.faqs.raised.game.looking import looking_entries
from variants.faqs.raised.game.options import variant_entries
from variants.faqs.raised.game.passing import passing_entries
from variants.faqs.raised.game.setups import set_up_entries
from variants.faqs.raised.game.winners import ending_entries
from variants.faqs.topics import Key

_FINDERS = (
    set_up_entries,
    passing_entries,
    looking_entries,
    claim_entries,
    ending_entries,
    variant_entries,
)


def without_repeats(others: Sequence[Entry], basics: Sequence[Entry]) -> list[Entry]:
    """A rule's own sentence needs no entry beside the direct answer that cites it."""
    cited = {each.basis.notes.source for each in basics} - {None}
    return [
        each
        for each in others
        if not (isinstance(each.subject, RuleText) and each.basis.notes.source in cited)
    ]


def basic_entries(games: Games, asked: Sequence[Entry], answered: Collection[Key]) -> list[Entry]:
    """Without those that the author has `asked`."""
    context = Context(games, asked, answered)
    return [entry for find in _FINDERS for entry in find(context)]
