"""A text's place in a game, as its `msgctxt`. Names make it, so that it outlives moved lines."""

# What 0.1.0 gave as the context of each such text.
_EARLIER = {"reading": None, "answer": None, "as": None, "value": "value"}


def of_reading(ambiguity: str, reading: str) -> str:
    return f"reading {ambiguity}.{reading}"


def of_answer(name: str | None, situation: str | None = None) -> str | None:
    """`name` is a case's, an edge's or a ruling's. A statement has only its situation."""
    if name:
        return f"answer {name}"
    return f"answer if {situation}" if situation else None


def of_value(family: str) -> str:
    return f"value {family}"


def of_count(family: str) -> str:
    return f"count {family}"


def is_answer(context: str | None) -> bool:
    return (context or "").startswith("answer ")


def is_use(context: str | None) -> bool:
    """A short text of our own says how it is used, such as `as a column's heading`."""
    return (context or "").startswith("as ")


def general(context: str | None) -> str | None:
    """The context of an entry that serves all such places at once."""
    kind, _, place = (context or "").partition(" ")
    return _EARLIER.get(kind, context) if place else context
