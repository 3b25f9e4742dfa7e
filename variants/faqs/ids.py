"""The id of a FAQ's entry. It is made of what the spec declares, and of no play or line."""

import re
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256

from rulespec import ir
from variants.faqs.entries import Entry, Problem, Ruled
from variants.faqs.raised.subjects import Raised
from variants.faqs.topics import Topic

_MOST_WORDS = 5
_FILLERS = frozenset(["a", "an", "the", "is", "are", "of", "to"])


def digest(text: str, length: int) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:length]


def joined(*names: str) -> str:
    """A bare key of TOML. A name in another script has to be told by its digest."""
    parts = (each.partition("<")[0].replace(".", "-") for each in names if each)
    return "-".join(n if re.fullmatch(r"[\w-]+", n, re.ASCII) else digest(n, 8) for n in parts)


def worded(text: str) -> str:
    """For what has no name: its first words, and a digest of them all."""
    words = re.findall(r"\w+", text.casefold())
    first = [each for each in words if each.isascii() and each not in _FILLERS][:_MOST_WORDS]
    return "-".join([*first, digest(" ".join(words), 4)])


def entry_ids(entries: Sequence[Entry]) -> list[str]:
    """In the same order. Should two still agree, the one that is written later gets a number."""
    ids, seen = [entry_id(each) for each in entries], Counter[str]()
    spans = [each.basis.span for each in entries]
    for n in sorted(range(len(ids)), key=lambda n: (spans[n].file, spans[n].line)):
        seen[ids[n]] += 1
        ids[n] += f"--{seen[ids[n]]}" * (seen[ids[n]] > 1)
    return ids


def entry_id(entry: Entry) -> str:
    match entry.subject:
        case ir.Case(name=name) | ir.Ambiguity(name=name):
            return joined(entry.origin, name)
        case Ruled(rulings=rulings):
            return joined("ruling", rulings[0].name)
        case Problem(check=check):
            return joined("check", check.kind, check.subject)
        case Raised(kind=kind, names=names):
            return joined(kind, *names)
        case topic:
            return topic_id(topic)


def topic_id(topic: Topic) -> str:
    if topic.kind == "edge":
        return joined("edge", topic.name)
    if topic.notes.situation:
        return joined("situation", worded(topic.notes.situation))
    if topic.kind == "tie":
        return joined("tie", *map(str, topic.numbers))
    return joined(topic.kind, _code_digest(topic.span.line_text))


def _code_digest(code: str) -> str:
    return digest("".join(code.partition("#")[0].split()), 4)
