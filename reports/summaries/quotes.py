"""What to call the parts of a spec that quote a sentence."""

from rulespec.provenance import Quote
from rulespec.quotes.passages import Passage


def name_of(quote: Quote) -> str:
    """Such as `action take`, or for a statement, `action take: pot = 0`."""
    *outer, part = quote.parts
    named = [each for each in outer if each.kind != "statement"]
    if part.kind == "statement" and named:
        return f"{named[-1]}: {part}"
    is_plain = not named or named[0].kind == "phase"
    return str(part) if is_plain else f"{named[0]}: {part}"


def rule_names(passage: Passage) -> list[str]:
    return list(dict.fromkeys(map(name_of, passage.rules)))
