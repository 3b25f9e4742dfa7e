"""Cards, deeds and zones as a player would name them in a question."""

import re
from collections.abc import Iterable, Sequence

from reports.languages.translator import fill, placeholders
from reports.stories.words import Words, capitalised, spaced, value_texts
from variants.faqs.effects.prose import Passage, Prose, Saying, sentences
from variants.faqs.effects.sorts import Sort
from variants.faqs.effects.uses import Card, Deed

# A zone with such a name, as `burnt` or `discard`, reads better as a pile.
_PILES = re.compile(r"(ed|ing|rnt|pent|ept|wn|ken|laid|won|aside|out|discard|draw|trash|waste)$")


def card(words: Words, one: Card) -> str:
    name = words.value(one.family, one.kind)
    is_labelled = value_texts(words.game, one.family, one.name)
    return capitalised(name) if is_labelled else " ".join(map(capitalised, name.split(" ")))


def either(words: Words, items: Iterable[str]) -> str:
    *first, last = dict.fromkeys(items)
    return words.tr("{first} or {last}", first=words.listed(first), last=last) if first else last


def any_card(words: Words, cards: Iterable[Card]) -> str:
    return either(words, (card(words, each) for each in cards))


def deeds(words: Words, some: Sequence[Deed]) -> str:
    """To follow "when I". Cards that are played in the same words share them."""
    forms = {_deed(words, each, "\0") for each in some}
    if len(forms) == 1 and all(each.card for each in some):
        return forms.pop().replace("\0", any_card(words, (n.card for n in some if n.card)))
    return either(words, (deed(words, each) for each in some))


def deed(words: Words, one: Deed) -> str:
    return _deed(words, one, card(words, one.card) if one.card else "")


def _deed(words: Words, one: Deed, name: str) -> str:
    general, template = words.name("action", one.action), words.template("action", one.action)
    if not one.card:
        return action(words, one.action)
    if not one.parameter:
        own = re.escape(card(words, one.card))
        return re.sub(rf"(?<![a-z]){own}(?![a-z])", lambda _: name, general, flags=re.I)
    if placeholders(template) == {one.parameter}:
        return fill(template, {one.parameter: name})
    verb, *rest = spaced(one.action).split()
    if verb == "play" and rest in ([], ["card"]):
        return words.tr("play {card}", card=name)
    return words.tr("use {card}", card=name)


def action(words: Words, name: str) -> str:
    is_bare = ("action", name) not in words.game.labels and words.tr.is_english
    return _with_object(words, name) if is_bare else words.name("action", name)


def _with_object(words: Words, name: str) -> str:
    """`play(card)` is to "play a card", and `draw_ticket` to "draw a ticket"."""
    found = next(each for each in words.game.actions if each.name == name)
    pieces = [each.family for each in words.game.supplies]
    nouns = {each.name.lower() for each in pieces} | {each.name for each in found.parameters}
    nouns |= {label for each in pieces for label in each.labels}
    verb, *rest = spaced(name).split()
    if verb in ("no", "not", "yes"):
        return f"choose “{spaced(name)}”"
    if rest == ["turn"]:
        return f"{verb} the turn"
    first = next(iter(found.parameters), None)
    if first and not first.handful and first.type.family in pieces:
        if rest in (["drawn"], ["chosen"], ["taken"], ["revealed"]):
            return f"{verb} the {rest[0]} {first.type.family.name.lower()}"
        rest = rest or [first.type.family.name.lower()]
    if len(rest) == 1 and rest[0] in nouns and not rest[0].endswith("s"):
        return f"{verb} {'an' if rest[0][0] in 'aeiou' else 'a'} {rest[0]}"
    return spaced(name)


def zone(words: Words, name: str) -> str:
    text = words.name("zone", name)
    if ("zone", name) in words.game.labels:
        return text
    if is_pile(name, text):
        return words.tr("the {zone} pile", zone=text)
    return words.tr("the {zone}", zone=text)


def is_pile(name: str, text: str) -> bool:
    """Whether a zone needs that word after its `text`, as no label or translation does."""
    return text == spaced(name) and bool(_PILES.search(text))


def own(words: Words, kind: str, name: str) -> str:
    """The zone or variable of the player who is spoken to."""
    if placeholders(template := words.template(kind, name)) == {"1"}:
        you = words.tr.used("as an owner", "you")
        return fill(template, {"1": you}).replace("you's", "your")
    general = zone(words, name) if kind == "zone" else words.name(kind, name)
    return words.tr("your {thing}", thing=re.sub(r"^(the|an?) (player's )?", "", general))


def sort(words: Words, some: Sort) -> str:
    items = [card(words, each) for each in some.also]
    if some.attribute:
        kind = words.value(some.attribute.family, some.attribute.kind)
        # No catalogue holds the name of a type.
        thing = spaced(some.type_name).lower() if words.tr.is_english else words.tr("card")
        text = words.tr("a {kind} {thing}", kind=kind, thing=thing)
        text = re.sub(r"^a (?=[aeiou])", "an ", text)
        if some.without:
            others = any_card(words, some.without)
            text = words.tr("{sort} other than {others}", sort=text, others=others)
        items.insert(0, text)
    return either(words, items)


def prose(words: Words, texts: Prose) -> str:
    told = (_passage(words, n) if isinstance(n, Passage) else _saying(words, n) for n in texts)
    return words.sentences(*dict.fromkeys(map(words.sentence, told)))


def _passage(words: Words, passage: Passage) -> str:
    """A translation that is cut into other sentences is given whole."""
    text = words.text(passage.text)
    each = sentences(text)
    if passage.numbers and len(each) == len(sentences(passage.text)):
        return words.sentences(*(each[n] for n in passage.numbers))
    return text


def _saying(words: Words, saying: Saying) -> str:
    player = words.tr("whoever plays it") if saying.is_of_actor else words.tr("that player")
    blanks = {name: card(words, kind) if kind else player for name, kind in saying.blanks}
    return fill(words.text(saying.template), blanks)
