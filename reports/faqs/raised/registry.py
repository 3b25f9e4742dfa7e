"""Which function words each kind of raised question."""

from collections.abc import Callable
from typing import Any

from reports.faqs.raised import choices, effects
from reports.faqs.raised.basics import BASICS
from reports.stories.words import Words
from variants.faqs.entries import Entry
from variants.faqs.raised.cards.blocks import Block, Defence, Exemption
from variants.faqs.raised.cards.equalities import SharedPoints, Standoff
from variants.faqs.raised.cards.explanations import CardText, RuleText, Situation
from variants.faqs.raised.cards.meetings import Meeting, Order, Worth
from variants.faqs.raised.cards.precedence import Precedence
from variants.faqs.raised.cards.quitting import Quit
from variants.faqs.raised.cards.restrictions import Eligible, Excluded, HowMany, Limit
from variants.faqs.raised.cards.shortfalls import Clamp, EmptySource
from variants.faqs.raised.cards.targets import NoTarget, Oneself
from variants.faqs.raised.subjects import Raised

# Each gives the question and its answer.
WORDINGS: dict[type[Raised], Callable[[Words, Entry, Any], tuple[str, str]]] = {
    **BASICS,
    Block: choices.block,
    Defence: choices.defence,
    Exemption: choices.exemption,
    Oneself: choices.oneself,
    NoTarget: choices.no_target,
    Excluded: choices.excluded,
    Eligible: choices.eligible,
    HowMany: choices.how_many,
    Limit: choices.limit,
    EmptySource: effects.empty_source,
    Clamp: effects.clamp,
    Standoff: effects.standoff,
    SharedPoints: effects.shared_points,
    Meeting: effects.meeting,
    Order: effects.order,
    Precedence: effects.precedence,
    Quit: effects.quitting,
    Worth: effects.worth,
    CardText: effects.card_text,
    RuleText: effects.rule_text,
    Situation: effects.situation,
}
