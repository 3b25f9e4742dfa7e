"""The errata sheet: what has changed between two editions, for players."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from engines.facts import Shown
from engines.reference import Reference
from reports.faqs.documents import in_force_section
from reports.faqs.editions import Edition, Item
from reports.faqs.layouts import Block, Document, Section
from reports.faqs.players import block
from reports.faqs.rule_changes import (
    data_json,
    data_lines,
    players_line,
    rule_block,
    rule_json,
    was_and_now,
)
from reports.faqs.sentences import attempt_text
from reports.languages.translator import Translator
from reports.output.documents import Json, game_json
from reports.stories.words import Words, spaced
from variants.faqs.edits import read_edits
from variants.faqs.revisions.errata import Errata, Revision
from variants.faqs.revisions.outcomes import Attempted, Expected, Outcome, verdict


class Correction(NamedTuple):
    """With `is_observed`, the spec has no new answer, so `was` and `now` come from its example."""

    id: str
    question: str
    was: str
    now: str
    is_observed: bool


class Sheet:
    """`old_tr` is for the old edition. If that has no editor's file, it shares the new one's."""

    def __init__(self, errata: Errata, tr: Translator, old_tr: Translator | None = None) -> None:
        self.errata, self.new = errata, Edition(errata.new, tr)
        edits = read_edits(errata.old.spec)
        self.old = Edition(
            errata.old, old_tr or tr, self.new.edits if edits.text is None else edits
        )
        self.added = [self.new.printed[n] for n in errata.added if n in self.new.printed]
        self.withdrawn = [self.old.printed[n] for n in errata.withdrawn if n in self.old.printed]

    @cached_property
    def _revised(self) -> dict[str, Revision]:
        """With the answers that only the editor has changed."""
        old, new = self.old.items, self.new.items
        edited = (n for n in new if n in old and old[n].edit.answer != new[n].edit.answer)
        found = dict.fromkeys(edited, Revision(("words",))) | self.errata.revised
        return {n: found[n] for n in new if n in found and new[n].left_out != "hidden"}

    @cached_property
    def corrections(self) -> list[Correction]:
        found = {name: self._correction(name, each) for name, each in self._revised.items()}
        return [each for each in found.values() if each]

    @cached_property
    def affected(self) -> list[Item]:
        """Their rules have changed, and nothing shows that their answers have."""
        done, printed = {each.id for each in self.corrections}, self.new.printed
        return [
            printed[name]
            for name, each in self._revised.items()
            if name in printed and name not in done and set(each.causes) != {"words"}
            if printed[name].written_by != "rulespec"
        ]

    def _correction(self, name: str, revision: Revision) -> Correction | None:
        old, new = self.old.items[name], self.new.items[name]
        was, now = ("" if n.left_out == "unprintable" else n.answer for n in (old, new))
        if was and now and "result" in revision.causes and old.question != new.question:
            was = self.new.words.sentences(old.question, was)
        is_reworded = _gist(was) != _gist(now) and {"words", "result"} & set(revision.causes)
        if was and now and is_reworded:
            return Correction(name, new.question, was, now, new.entry.outdated)
        if not revision.outcomes:
            return None
        before, after = self._observed(*revision.outcomes)
        if was and not now:
            return Correction(name, new.question, was, after, is_observed=True)
        return Correction(name, new.question, before, after, is_observed=True)

    def _observed(self, old: Outcome, new: Outcome) -> tuple[str, str]:
        """The lines of the script on which the editions part."""
        pairs = enumerate(zip(old.lines, new.lines, strict=False))
        lines = [n for n, (one, other) in pairs if verdict(one) != verdict(other)]
        was, now = (
            words.sentences(*dict.fromkeys(_line(words, each, n) for n in lines))
            for each, edition in ((old, self.old), (new, self.new))
            for words in [Words(each.game, edition.words.tr)]
        )
        if was and now and was != now:
            return was, now
        tr = self.new.words.tr
        return tr("As the earlier rules had it."), tr("The earlier answer no longer holds.")


def _gist(text: str) -> list[str]:
    """A comma or a capital is no erratum."""
    return re.findall(r"[+-]?\w+", text.casefold())


def _line(words: Words, outcome: Outcome, number: int) -> str:
    tr, line = words.tr, outcome.lines[number]
    if isinstance(line, Expected):
        return words.sentences(*(_value(words, *each) for each in line.values))
    if not isinstance(line, Attempted):
        return tr("That move is not open at this point.")
    if line.barred and line.barred.is_worded:
        return attempt_text(words, line.barred)
    player = words.seat(Reference(outcome.game).actor(line.state) or 0)
    move = words.move(line.state, line.move)
    if line.barred:
        return words.sentence(tr("{player} may not {move}", player=player, move=move))
    return words.sentence(tr("{player} may {move}", player=player, move=move))


def _value(words: Words, written: str, value: Shown) -> str:
    """A variable, a zone's count or a define, with constant arguments. A formula has no words."""
    tr, game = words.tr, words.game
    if not re.fullmatch(r"[\w\[\](), ]+", written) or re.search(r"\w \w", written):
        return ""
    names = re.findall(r"\w+", written)
    name, *arguments = names[1:] if names[0] == "size" else names
    storage = next((each for each in game.storages if each.name == name), None)
    if storage:
        pairs = list(zip(storage.indices, arguments, strict=False))
        known = [index.family.numbers.get(each) for index, each in pairs]
        at = [each for each in known if each is not None]
        thing, arguments = words.storage(storage, at), arguments[len(at) :]
    else:
        thing = spaced(name)
    families = [game.seats, *(each.family for each in game.supplies)]
    which = [
        next((words.value(f, f.numbers[each]) for f in families if each in f.numbers), spaced(each))
        for each in arguments
    ]
    if which:
        thing = tr("{thing} ({which})", thing=thing, which=words.listed(which))
    return words.sentence(tr("{name}: {text}", name=thing, text=words.shown(value)))


def errata_document(sheet: Sheet) -> Document:
    old, new, errata = sheet.old.words, sheet.new.words, sheet.errata
    tr = new.tr
    data = [*players_line(new, errata), *data_lines(old, new, errata.data)]
    rules = [rule_block(old, new, each) for each in errata.rules]
    changed = [
        Block(each.id, each.question, facts=was_and_now(tr, each.was, each.now))
        for each in sheet.corrections
    ]
    affected = [each.question for each in sheet.affected]
    found = [
        Section(tr("Components and numbers"), bullets=data),
        Section(tr("Changes to the rules"), blocks=rules),
        Section(tr("Changed answers"), blocks=changed),
        Section(tr("New questions"), blocks=[block(new, each) for each in sheet.added]),
        Section(tr("Withdrawn questions"), bullets=[each.question for each in sheet.withdrawn]),
        Section(tr("Other questions that these changes may affect"), bullets=affected),
    ]
    found = [each for each in found if each.bullets or each.blocks]
    head = Section("", "" if found else tr("Nothing has changed for the players."))
    title = tr("{game}: errata", game=new.text(new.game.title))
    return Document(tr, title, [head, in_force_section(new, errata.spec), *found])


def errata_notices(sheet: Sheet) -> Iterator[str]:
    if observed := [each.id for each in sheet.corrections if each.is_observed]:
        yield f"the result has changed, and the spec has no new answer: {', '.join(observed)}"
    if affected := [each.id for each in sheet.affected]:
        yield f"check these answers, whose rules have changed: {', '.join(affected)}"
    bare = (n for n in sheet.errata.rules if not any(v and v.quotes for v in (n.was, n.now)))
    if names := [f"{each.keyword} {each.name}".strip() for each in bare]:
        yield f"for a sheet that reads well, reword or add the `source` of: {', '.join(names)}"


def errata_json(sheet: Sheet) -> Json:
    def asked(items: list[Item]) -> list[Json]:
        return [{"id": each.id, "question": each.question, "answer": each.answer} for each in items]

    errata, faqs = sheet.errata, {"old": sheet.errata.old, "new": sheet.errata.new}
    return {
        **{
            key: {
                "game": each.spec.name,
                **game_json(each.game),
                "player_counts": list(each.spec.player_counts(each.game.configuration)),
            }
            for key, each in faqs.items()
        },
        "lang": sheet.new.words.tr.tag,
        "data": list(map(data_json, errata.data)),
        "rules": list(map(rule_json, errata.rules)),
        "changed": [
            {"id": name, "question": question, "was": was, "now": now, "observed": is_observed}
            for name, question, was, now, is_observed in sheet.corrections
        ],
        "added": asked(sheet.added),
        "withdrawn": asked(sheet.withdrawn),
        "affected": asked(sheet.affected),
    }
