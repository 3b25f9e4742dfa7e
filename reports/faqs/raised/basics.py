"""Which function words each question about the game as a whole."""

from collections.abc import Callable
from typing import Any

from reports.faqs.raised import endings, looking, passing, setups
from reports.stories.words import Words
from variants.faqs.entries import Entry
from variants.faqs.raised.game.claims import MayLie, NumberIsOpen, Truthful
from variants.faqs.raised.game.endings import Endings
from variants.faqs.raised.game.looking import (
    Countable,
    FaceDown,
    Held,
    OpenPiles,
    OwnUnseen,
    UnseenPiles,
)
from variants.faqs.raised.game.options import Variant
from variants.faqs.raised.game.passing import Compulsory, MayDecline, MustMove, NewRound, PassedOut
from variants.faqs.raised.game.setups import SetUp
from variants.faqs.raised.game.winners import Loss, Ties, Winner
from variants.faqs.raised.subjects import Raised

BASICS: dict[type[Raised], Callable[[Words, Entry, Any], tuple[str, str]]] = {
    SetUp: setups.set_up,
    Variant: setups.variant,
    MustMove: passing.must_move,
    PassedOut: passing.passed_out,
    MayDecline: passing.may_decline,
    Compulsory: passing.compulsory,
    NewRound: passing.new_round,
    Held: looking.held,
    OwnUnseen: looking.own_unseen,
    FaceDown: looking.face_down,
    OpenPiles: looking.open_piles,
    UnseenPiles: looking.unseen_piles,
    Countable: looking.countable,
    MayLie: looking.may_lie,
    NumberIsOpen: looking.number_is_open,
    Truthful: looking.truthful,
    Endings: endings.endings,
    Winner: endings.winner,
    Ties: endings.ties,
    Loss: endings.loss,
}
