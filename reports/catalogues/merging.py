"""Bringing a catalogue up to date with a game's texts, so that no translation is lost."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from copy import copy

from polib import POEntry, POFile

from reports.catalogues.similar import Wordings
from reports.catalogues.texts import Text
from reports.languages.contexts import general, is_use
from reports.languages.numbered import with_blanks
from reports.languages.translations import forms, key_of
from reports.languages.translator import CREDITS, Key
from variants.grouping import grouped

_SHARED = "This translation served several places. Check that it fits this one."


def merge(catalogue: POFile, texts: Iterable[Text], form_count: int) -> None:
    """A translation whose text has gone is kept as obsolete, and returns when the text does."""
    wanted = grouped(texts, lambda each: (each.context, each.text))
    earlier = _Earlier(catalogue, wanted)
    places = Counter((general(context), text) for context, text in wanted)
    entries: dict[Key, POEntry] = {}
    new = []
    for key, uses in wanted.items():
        context, text = key
        entry = earlier.take(key, is_shared=places[general(context), text] > 1)
        entries[key] = entry = entry or POEntry(msgctxt=context, msgid=text)
        entry.comment = "\n".join(dict.fromkeys(each.remark for each in uses if each.remark))
        new += [entry] * (key not in earlier and text != CREDITS)
        entries |= {key_of(each): each for each in _gathered(entry, uses, earlier)}
    gone = earlier.left()
    _suggest([each for each in new if not any(forms(each))], gone)
    for key, uses in wanted.items():
        _set_plural(entries[key], next((each.many for each in uses if each.many), ""), form_count)
    gone = [each for each in gone if not earlier.is_untouched_suggestion(each)]
    for entry in gone:
        entry.obsolete = True
    catalogue[:] = [*entries.values(), *gone]


class _Earlier:
    """The entries that a catalogue had."""

    def __init__(self, catalogue: POFile, wanted: Container[Key]) -> None:
        self._entries = _without_duplicates(catalogue)
        self._taken: set[Key] = set()
        has_places = any(general(context) != context for context, _ in self._entries)
        # Once a catalogue has places, an entry that a text without one needs is that text's alone.
        self._reserved = wanted if has_places else ()

    def __contains__(self, key: Key) -> bool:
        return bool(self._serving(key))

    def _serving(self, key: Key) -> list[Key]:
        for_all = general(key[0]), key[1]
        keys = [key] if for_all in self._reserved else [key, for_all]
        return [each for each in keys if each in self._entries]

    def take(self, key: Key, *, is_shared: bool = False) -> POEntry | None:
        """The entry for that place, or else a copy of one that served all such places."""
        keys = self._serving(key)
        if not keys:
            return None
        own = self._entries[keys[0]]
        served = self._entries[keys[-1]]
        found = own if any(forms(own)) or served.obsolete or not any(forms(served)) else served
        self._taken |= {keys[0], key_of(found)}
        entry = copy(found)
        # polib's stubs do not allow for an entry with no context.
        entry.msgctxt = key[0]  # type: ignore[assignment]
        entry.obsolete, entry.flags = False, list(found.flags)
        _remark(entry, [own.tcomment])
        if key_of(found) != key and is_shared and any(forms(found)) and not general(key[0]):
            _remark(entry, [_SHARED])
        if not entry.fuzzy:
            entry.previous_msgctxt = entry.previous_msgid = entry.previous_msgid_plural = None
        return entry

    def left(self) -> list[POEntry]:
        """Those not taken that hold a translator's work."""
        return [
            entry
            for key, entry in self._entries.items()
            if key not in self._taken and (any(forms(entry)) or entry.tcomment)
        ]

    def is_untouched_suggestion(self, entry: POEntry) -> bool:
        key = (entry.previous_msgctxt, entry.previous_msgid or "")
        source = self._entries.get(key, entry) if entry.fuzzy else entry
        is_alike = (forms(source), source.tcomment) == (forms(entry), entry.tcomment)
        return is_alike and source is not entry and not source.previous_msgid


def _gathered(entry: POEntry, uses: Sequence[Text], earlier: _Earlier) -> Iterator[POEntry]:
    """Puts in `entry` what its numbered members' translations share, and yields the exceptions."""
    blanked: list[tuple[POEntry, tuple[str | None, ...]]] = []
    for member in dict.fromkeys(each.member for each in uses if each.member):
        own = earlier.take((member.context, member.text))
        if own is not None and (any(forms(own)) or own.tcomment):
            own.comment = member.remark
            alike = (with_blanks(each, dict(member.blanks)) for each in forms(own))
            blanked.append((own, (None,) if own.fuzzy else tuple(alike)))
    votes = Counter(texts for _, texts in blanked if all(texts))
    for texts, count in votes.most_common(1):
        if count > 1 and not any(forms(entry)):
            entry.msgid_plural = uses[0].many or ""
            _set_forms(entry, [each or "" for each in texts])
    for own, texts in blanked:
        if texts != forms(entry) or entry.fuzzy or own.tcomment:
            yield own


def _suggest(new: Sequence[POEntry], gone: Sequence[POEntry]) -> None:
    """As `msgmerge --previous` does, but a text in the same place comes before one that is like."""
    translated = [each for each in gone if any(forms(each)) and each.msgid != CREDITS]
    if not (new and translated):
        return
    by_place = grouped((each for each in translated if not each.obsolete), _place)
    claims = Counter(map(_place, new))
    wordings = Wordings([each.msgid for each in translated])
    for entry in new:
        place = _place(entry)
        there = by_place.get(place, [])
        if place and len(there) == claims[place] == 1:
            _mark_fuzzy(entry, there[0])
        elif (nearest := wordings.nearest(entry.msgid)) is not None:
            _mark_fuzzy(entry, translated[nearest])


def _place(entry: POEntry) -> str:
    """Where it is known: by its context, or for a label, by the name in its remark."""
    context = entry.msgctxt or ""
    if context and not (general(context) or is_use(context)):
        return context
    return entry.comment if context and entry.comment.startswith(f"{context} ") else ""


def _mark_fuzzy(entry: POEntry, source: POEntry) -> None:
    entry.msgid_plural, entry.tcomment = source.msgid_plural, source.tcomment
    _set_forms(entry, forms(source))
    entry.flags.append("fuzzy")
    # A suggestion that nobody has taken up still translates the text before it.
    previous = source.previous_msgctxt, source.previous_msgid, source.previous_msgid_plural
    if not (source.fuzzy and source.previous_msgid):
        previous = source.msgctxt, source.msgid, source.msgid_plural or None
    entry.previous_msgctxt, entry.previous_msgid, entry.previous_msgid_plural = previous


def _without_duplicates(catalogue: POFile) -> dict[Key, POEntry]:
    """gettext refuses two entries for one text, so the others become comments on the best."""
    entries: dict[Key, POEntry] = {}
    ranked = sorted(catalogue, key=lambda e: (not any(forms(e)), bool(e.obsolete), e.fuzzy))
    for entry in (each for each in ranked if each.msgid):
        best = entries.setdefault(key_of(entry), entry)
        if best is not entry:
            _remark(best, [entry.tcomment, *_set_aside(forms(entry), forms(best))])
    return entries


def _set_plural(entry: POEntry, many: str, form_count: int) -> None:
    old, count = forms(entry), form_count if many else 1
    new = (*old, *[""] * count)[:count]
    if many != entry.msgid_plural and any(old) and not entry.fuzzy:
        entry.flags.append("fuzzy")
        entry.previous_msgctxt, entry.previous_msgid = key_of(entry)
        entry.previous_msgid_plural = entry.msgid_plural or None
    _remark(entry, _set_aside(old, new))
    entry.msgid_plural = many
    _set_forms(entry, new)


def _set_forms(entry: POEntry, texts: Sequence[str]) -> None:
    many = entry.msgid_plural
    entry.msgstr, entry.msgstr_plural = ("", dict(enumerate(texts))) if many else (texts[0], {})


def _set_aside(texts: Iterable[str], kept: tuple[str, ...]) -> list[str]:
    return [f"Also translated as: {each}" for each in texts if each and each not in kept]


def _remark(entry: POEntry, remarks: Iterable[str]) -> None:
    entry.tcomment = "\n".join(dict.fromkeys(filter(None, [entry.tcomment, *remarks])))
