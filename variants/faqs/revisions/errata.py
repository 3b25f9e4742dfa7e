"""Two editions of a spec, compared for the players of the first."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Unpack

from rulespec import Configuration, Spec
from rulespec.diagnostics import Span, error
from rulespec.spec import BASE
from variants.faqs.entries import Entry
from variants.faqs.gathering import Faq, faq
from variants.faqs.ids import entry_ids
from variants.faqs.revisions.facts import Facts
from variants.faqs.revisions.outcomes import Outcome, verdict
from variants.faqs.revisions.rule_changes import (
    DataChange,
    RuleChange,
    data_changes,
    rule_changes,
)
from variants.runs.plans import Options


class Revision(NamedTuple):
    """Of a question that both editions ask. `causes` are the kinds of fact that differ.

    `outcomes` are those of one script under the old rules and the new, if it holds under just one.
    """

    causes: tuple[str, ...]
    outcomes: tuple[Outcome, Outcome] | None = None


@dataclass(frozen=True)
class Errata:
    """Questions go by their ids. One that either FAQ's plays merely missed is not among them."""

    old: Faq
    new: Faq
    data: tuple[DataChange, ...]
    rules: tuple[RuleChange, ...]
    revised: dict[str, Revision]
    added: tuple[str, ...]
    withdrawn: tuple[str, ...]

    @property
    def spec(self) -> Spec:
        return self.new.spec

    @property
    def exit_code(self) -> int:
        return self.new.exit_code


def errata(
    old: Spec, new: Spec, configuration: Configuration = BASE, **options: Unpack[Options]
) -> Errata:
    """What has changed since the `old` edition, and which answers with it?"""
    before, after = Facts(old, configuration), Facts(new, configuration)
    counts = [n for n in new.player_counts(configuration) if n in old.player_counts(configuration)]
    if not counts:
        cause, hint = "the two editions have no number of players in common", "compare by hand"
        raise error("range", Span(str(new.path)), cause, hint)
    counts = [configuration.players] if configuration.players else counts
    data = data_changes(before.outline, after.outline, counts)
    rules = tuple(rule_changes(before.outline, after.outline, counts, data))
    faqs = [faq(each, configuration, evidence=False, **options) for each in (old, new)]
    was, now = (dict(zip(entry_ids(n.entries), n.entries, strict=True)) for n in faqs)
    revised = {n: _revision(n, before, after, was[n], now[n]) for n in now if n in was}
    if not (data or rules) and before.outline.values == after.outline.values:
        # Whatever else differs is then a name.
        revised = {name: each for name, each in revised.items() if "words" in each.causes}
    return Errata(
        faqs[0],
        faqs[1],
        tuple(data),
        rules,
        {name: each for name, each in revised.items() if each.causes},
        tuple(_only(now, was, after, before)),
        tuple(_only(was, now, before, after)),
    )


def _only(
    ours: dict[str, Entry], theirs: dict[str, Entry], own: Facts, other: Facts
) -> Iterator[str]:
    for name in (each for each in ours if each not in theirs):
        if name in own.written:
            is_missed = name in other.written and other.of_id(name) is not None
        else:
            is_missed = own.of_id(name) == other.of_id(name)
        if not is_missed:
            yield name


def _revision(name: str, before: Facts, after: Facts, was: Entry, now: Entry) -> Revision:
    one, other = before.of(name, was), after.of(name, now)
    causes = {kind for kind in (*one, *other) if one.get(kind) != other.get(kind)}
    if name not in after.cases or name not in before.cases:
        return Revision(tuple(sorted(causes)))
    # A script may be rewritten freely. What counts is what each does under both rules.
    causes &= {"words"}
    for case in (before.cases[name], after.cases[name]):
        old, new = before.outcome(case), after.outcome(case)
        if old and new and list(map(verdict, old.lines)) != list(map(verdict, new.lines)):
            return Revision(tuple(sorted({*causes, "result"})), (old, new))
        if old and new and _shared_effects(old, new) != _shared_effects(new, old):
            causes.add("effects")
        elif not (old and new) and one["result"] != other["result"]:
            causes.add("rules")
    return Revision(tuple(sorted(causes)))


def _shared_effects(own: Outcome, other: Outcome) -> dict[str, str]:
    """On what both editions have."""
    names = {"", *(each.name for each in other.game.storages)}
    return {label: n for label, n in own.effects.items() if label.partition("[")[0] in names}
