"""Which function words each kind of raised question."""

from collections.abc import Callable
from typing import Any

from reports.stories.words import Words
from variants.faqs.entries import Entry
from variants.faqs.raised.subjects import Raised

# Each gives the question and its answer.
WORDINGS: dict[type[Raised], Callable[[Words, Entry, Any], tuple[str, str]]] = {}
