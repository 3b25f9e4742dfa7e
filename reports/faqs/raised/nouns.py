"""Zones, counters and pieces as they stand in a sentence, also where the spec gives no labels."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Literal

from engines.facts import Shown
from reports.faqs.raised.phrases import action, either, is_pile
from reports.languages import contexts
from reports.languages.translator import fill
from reports.stories.words import Words, value_texts
from rulespec import ir
from variants.faqs.raised.game.conditions import is_by_seat

Whose = Literal["any", "each", "another", "my", "your", "their"]

_NO_PLURALS = ("zh", "ja", "ko")
_NO_CARDS = ("disc", "disk", "stone", "coin", "cube", "chip", "marble", "pawn", "meeple", "domino")
_POSSESSIVES = {"me": "my", "you": "your", "them": "their"}


def _kind(storage: ir.Storage) -> str:
    return "zone" if isinstance(storage, ir.Zone) else "var"


def _bare(words: Words, storage: ir.Storage) -> str:
    name = words.name(_kind(storage), storage.name)
    return f"{name} pile" if isinstance(storage, ir.Zone) and is_pile(storage.name, name) else name


def thing(words: Words, storage: ir.Storage, whose: Whose = "any") -> str:
    """With its article. `whose` is for what each player has."""
    tr, kind = words.tr, _kind(storage)
    is_labelled = (kind, storage.name) in words.game.labels
    if not is_by_seat(words.game, storage):
        name = _bare(words, storage)
        return words.name(kind, storage.name) if is_labelled else tr("the {zone}", zone=name)
    template = words.template(kind, storage.name)
    if is_labelled and (whose == "any" or not template):
        return words.name(kind, storage.name)
    owner = {
        "any": tr.used("as an owner", "a player"),
        "each": tr.used("as an owner", "each player"),
        "another": tr.used("as an owner", "another player"),
        "my": tr.used("as an owner", "me"),
        "your": tr.used("as an owner", "you"),
        "their": tr.used("as an owner", "them"),
    }[whose]
    if template:
        name = fill(template, {"1": owner})
    else:
        name = tr("{player}'s {thing}", player=owner, thing=_bare(words, storage))
    return re.sub(r"\b(me|you|them)'s", lambda found: _POSSESSIVES[found[1]], name)


def instance(words: Words, storage: ir.Storage, at: Sequence[int]) -> str:
    is_labelled = (_kind(storage), storage.name) in words.game.labels
    if not at:
        return thing(words, storage)
    name = words.storage(storage, at)
    is_owned = storage.indices[0].family == words.game.seats
    return name if is_labelled or is_owned else words.tr("the {zone}", zone=name)


def is_plural(name: str) -> bool:
    """Of an English name, by the word that heads it."""
    head = re.split(r" (?:of|on|in|at|for|that|still|left)\b| \(", name)[0]
    return bool(re.search(r"[^su']s$", head))


def _sort(game: ir.Game, family: ir.Family) -> str:
    """What the pieces are, by their type's name, or else by where they lie."""
    name = family.name.lower()
    for each in ("card", "tile", "token", "die"):
        if name.endswith(each):
            return each
    if name.endswith(_NO_CARDS):
        return "piece"
    zones = [each for each in game.zones if each.supply.family == family]
    places = " ".join(each.name for each in zones)
    is_dealt = {"hidden", "private"} <= {str(each.visibility) for each in zones}
    is_card = re.search("deck|hand", places) or (is_dealt and not re.search("bag|box|cup", places))
    return "card" if is_card else "piece"


def some(words: Words, family: ir.Family, count: int) -> str:
    tr = words.tr
    # Where nouns have no plural, the game's own words for 0 pieces serve any number.
    none = words.mentioned(Shown(family, "counts", (0,) * len(family.labels)))
    is_own = tr.has("nothing", contexts.of_count(family.name))
    if tr.tag.startswith(_NO_PLURALS) and none.startswith("0") and is_own:
        return f"{count}{none[1:]}"
    match _sort(words.game, family):
        case "card":
            return tr.plural("{count} card", "{count} cards", count)
        case "tile":
            return tr.plural("{count} tile", "{count} tiles", count)
        case "token":
            return tr.plural("{count} token", "{count} tokens", count)
        case "die":
            return tr.plural("{count} die", "{count} dice", count)
    if tr.is_english and (name := _own_name(family)):
        return f"{count} {name}{'s' * (count != 1)}"
    return tr.plural("{count} piece", "{count} pieces", count)


def _own_name(family: ir.Family) -> str:
    """The type's name, if English makes its plural with a plain s."""
    name = family.name.lower()
    return (
        name if re.fullmatch("[a-z]+", name) and not re.search("([sxyho]|ment|man)$", name) else ""
    )


def plural(words: Words, family: ir.Family) -> str:
    tr = words.tr
    if tr.is_english and _sort(words.game, family) == "piece" and (name := _own_name(family)):
        return f"{name}s"
    return {
        "card": tr.used("as pieces in general", "cards"),
        "tile": tr.used("as pieces in general", "tiles"),
        "token": tr.used("as pieces in general", "tokens"),
        "die": tr.used("as pieces in general", "dice"),
        "piece": tr.used("as pieces in general", "pieces"),
    }[_sort(words.game, family)]


def of_kinds(words: Words, family: ir.Family, counts: Sequence[int]) -> str:
    if len(counts) == 1:
        return some(words, family, counts[0])
    if not words.tr.is_english or any(value_texts(words.game, family, n) for n in family.labels):
        return words.pieces(family, Counter(dict(enumerate(counts))))
    return words.joined([_of_kind(words, family, kind, n) for kind, n in enumerate(counts) if n])


def _of_kind(words: Words, family: ir.Family, kind: int, count: int) -> str:
    """In English, for a kind with no label."""
    name = words.value(family, kind)
    found = re.fullmatch(r"(?:rank ?)?(\w+) (clubs|diamonds|hearts|spades)", name)
    supply = next(each for each in words.game.supplies if each.family == family)
    if found and count == 1 == supply.copies[kind]:
        return f"the {found[1]} of {found[2]}"
    # A bare name has no plural, so it goes before the noun: "2 spy cards".
    return some(words, family, count).replace(" ", f" {name} ", 1)


def seats(words: Words, counts: Sequence[int]) -> str:
    """Such as "2 to 4 players"."""
    tr, parts = words.tr, []
    for _, pairs in groupby(enumerate(counts), lambda each: each[1] - each[0]):
        run = [str(count) for _, count in pairs]
        parts += [tr("{low} to {high}", low=run[0], high=run[-1])] if len(run) > 2 else run
    return tr.plural("{counts} player", "{counts} players", counts[-1], counts=either(words, parts))


def actions(words: Words, names: Sequence[str]) -> str:
    return either(words, (action(words, each) for each in names))
