"""Gathering what a game assumes: the data and rules that no source gives."""

from collections.abc import Iterator

from rulespec.lowering.core.program import Program
from rulespec.lowering.declarations import members, settings
from rulespec.provenance import Assumption
from rulespec.syntax import nodes


def assumptions(program: Program) -> Iterator[Assumption]:
    branches = [site for site in program.sites if site.kind == "branch"]
    yield from (Assumption(s.within, s.notes.assumed) for s in branches if s.notes.assumed)
    for declared in nodes.with_actions([*program.patched.declarations, *program.patched.variants]):
        is_applied = any(declared is variant for variant in program.patched.variants)
        if isinstance(declared, nodes.Case) or (declared.keyword == "variant" and not is_applied):
            continue
        subject = declared.name or declared.keyword
        if declared.notes.assumed:
            yield Assumption(subject, declared.notes.assumed)
        if isinstance(declared, nodes.Ambiguity):
            reading = declared.readings[settings.chosen_reading(program, declared)]
            if reading.notes.assumed:
                yield Assumption(f"{subject}={reading.name}", reading.notes.assumed)
        if isinstance(declared, nodes.Family):
            rows = [each for each in members.read(program, declared) if each.assumed]
            if rows and not declared.notes.assumed:
                reasons = dict.fromkeys(each.assumed or "" for each in rows)
                whole = len(rows) == len(members.read(program, declared))
                which = () if whole else tuple(each.name for each in rows)
                yield Assumption(subject, "; ".join(reasons), which)
