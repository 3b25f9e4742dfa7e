"""A question that reading the code suggests, before it is checked and ranked."""

from typing import NamedTuple

from rulespec.diagnostics import Span
from rulespec.provenance import Notes
from variants.faqs.raised.subjects import Raised


class Lead(NamedTuple):
    """`site` decides it. `spans` are the requirements and sites that it tells of.

    `notes` are those whose text it quotes.
    """

    subject: Raised
    site: int | None
    spans: tuple[Span, ...]
    notes: Notes | None = None
    # Whether any step that reaches its site shows it.
    has_example: bool = False
