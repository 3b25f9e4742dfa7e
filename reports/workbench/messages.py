"""What the page sends, which is taken on no trust."""

from collections.abc import Mapping
from typing import Any, TypeVar

T = TypeVar("T")
Message = Mapping[str, Any]


class Malformed(Exception):
    """The page would never have sent this."""


class Declined(Exception):
    """A command cannot be carried out just now. It holds a sentence for the person."""


def field(message: Message, key: str, kind: type[T], default: T | None = None) -> T:
    if type(value := message.get(key, default)) is not kind:
        raise Malformed(f"`{key}` must be of type {kind.__name__}")
    return value


def items(message: Message, key: str, kind: type[T], most: int = 1000) -> list[T]:
    found = field(message, key, list, [])
    if len(found) > most or any(type(each) is not kind for each in found):
        raise Malformed(f"`{key}` must be a list of at most {most}, of type {kind.__name__}")
    return found


def texts(message: Message, key: str) -> dict[str, str]:
    found = field(message, key, dict, {})
    if any(type(each) is not str for each in found.values()):
        raise Malformed(f"`{key}` must hold only texts")
    return found
