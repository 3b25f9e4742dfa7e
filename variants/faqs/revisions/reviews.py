"""How each entry of a FAQ stands against what its editor approved."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

from rulespec import Configuration
from variants.faqs.edits import Edits
from variants.faqs.entries import Entry
from variants.faqs.gathering import Faq
from variants.faqs.ids import entry_ids
from variants.faqs.revisions.facts import Digests, Facts, digests

State = Literal["new", "approved", "edited", "changed", "recheck", "varied", "extra"]
# Of an id that the editor's file has and the FAQ lacks.
Absence = Literal["gone", "unknown", "unmet"]
_DECISIVE = ("words", "result")


class Status(NamedTuple):
    """`causes` are the kinds of fact that differ. With `is_stale`, a rewrite is not to be used.

    It `is_edited` if the editor's words are not those that were approved.
    """

    state: State
    causes: tuple[str, ...] = ()
    is_stale: bool = False
    is_edited: bool = False


class Review:
    def __init__(self, faq: Faq, edits: Edits) -> None:
        self._faq, self._edits = faq, edits
        self.entries = dict(zip(entry_ids(faq.entries), faq.entries, strict=True))
        self._flags = " ".join(replace(faq.game.configuration, players=None).flags)
        self._players = ",".join(map(str, faq.player_counts))

    @cached_property
    def facts(self) -> Facts:
        return Facts(self._faq.spec, self._faq.game.configuration)

    @cached_property
    def _standard(self) -> Facts:
        return Facts(self._faq.spec, Configuration()) if self._flags else self.facts

    @property
    def is_standard(self) -> bool:
        return not self._flags

    def is_varied(self, name: str) -> bool:
        """Whether the standard game has this question, and the flags change what it rests on."""
        usual = self._standard.of_id(name) if self._flags else None
        return usual is not None and bool(self._causes(name, usual, self.facts.of_id(name) or {}))

    def belongs_elsewhere(self, name: str) -> bool:
        """Whether to approve it under these flags would undo its approval for the standard game."""
        approved = self._edits.of(name).approved
        is_usual = approved is not None and "under" not in approved
        return bool(self._flags) and (
            self.is_varied(name) or (is_usual and self.status(name).is_stale)
        )

    def successor(self, name: str) -> str | None:
        """A new entry that rests on the same facts as one that is gone, and so was renamed."""
        was = self._edits.of(name).approved or {}
        for other in (each for each in self.entries if self._edits.of(each).approved is None):
            now, kinds = self.approval(other), [n for n in ("result", "rules") if n in was]
            is_akin = other.partition("-")[0] == name.partition("-")[0]
            if is_akin and kinds and all(was[each] == now.get(each) for each in kinds):
                return other
        return None

    def approval(self, name: str) -> Digests:
        """What to record. Only a question that the standard game lacks is tied to the flags."""
        entry, edit = self.entries[name], self._edits.of(name)
        found = self.facts.of(name, entry) | digests(edit=_rewrite(edit.question, edit.answer))
        if "result" in found and entry.origin == "mined":
            found["players"] = self._players
        is_usual = "under" not in (edit.approved or {"under": ""})
        if (
            self._flags
            and not is_usual
            and (entry.origin == "mined" or not self._standard.of_id(name))
        ):
            found["under"] = self._flags
        return found

    def status(self, name: str) -> Status:
        entry, edit = self.entries[name], self._edits.of(name)
        if (approved := edit.approved) is None:
            is_rewritten = bool(edit.question or edit.answer)
            if is_rewritten and (entry.outdated or self.is_varied(name)):
                return Status("varied" if self._flags else "changed", ("fails",), is_stale=True)
            return Status("extra" if self._is_extra(name, entry) else "new")
        now = self.approval(name)
        causes = ("fails",) if entry.outdated else self._causes(name, approved, now)
        is_edited = approved.get("edit") != now.get("edit")
        if causes and approved.get("under", "") != self._flags:
            return Status("varied", causes, is_stale=True)
        if causes:
            is_decisive = not {"fails", *_DECISIVE}.isdisjoint(causes)
            return Status("changed" if is_decisive else "recheck", causes, True, is_edited)
        return Status("edited" if is_edited else "approved", is_edited=is_edited)

    def _causes(self, name: str, was: Mapping[str, str], now: Digests) -> tuple[str, ...]:
        """A case tests the author's answer, so only a rewrite of one rests on the rules' text."""
        kinds = [*_DECISIVE, "effects", "rules"]
        if name in self.facts.cases and not self._edits.of(name).answer:
            kinds.remove("rules")
        if was.get("players") != now.get("players"):
            kinds.remove("result")
        return tuple(each for each in kinds if was.get(each) != now.get(each))

    def _is_extra(self, name: str, entry: Entry) -> bool:
        """Whether only other plays turned it up, since all of these very rules were approved."""
        edits = self._edits
        is_unseen = name not in edits.places and entry.origin in ("mined", "edge", "check")
        return is_unseen and bool(edits.reviewed) and edits.reviewed == self.facts.whole

    def absent(self) -> Iterator[tuple[str, Absence]]:
        for name in (each for each in self._edits.places if each not in self.entries):
            approved = self._edits.of(name).approved
            if approved is None:
                yield name, "unmet" if self.facts.may_raise(name) else "unknown"
            else:
                yield name, "gone" if self._is_gone(name, approved) else "unmet"

    def _is_gone(self, name: str, approved: Mapping[str, str]) -> bool:
        """What these plays did not turn up is gone only if its rules have changed too."""
        if name in self.facts.written:
            return False
        if "words" in approved and not name.startswith("check-"):
            return True
        if approved.get("under", "") != self._flags:
            return False
        now = self.facts.of_id(name)
        return now is None or any(now.get(n) != approved.get(n) for n in ("words", "rules"))


def _rewrite(question: str, answer: str) -> str:
    return f"{question}|{answer}" if question or answer else ""
