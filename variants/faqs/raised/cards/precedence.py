"""Two rules that can both act in one step, where the first changes what the second goes by."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from rulespec import ir
from rulespec.ir import build
from rulespec.ir.analysis import may_leave, traits, walk
from variants.faqs.effects.leads import Lead
from variants.faqs.effects.scripts import Line, site_of
from variants.faqs.effects.uses import Effects
from variants.faqs.raised.subjects import Raised


@dataclass(frozen=True)
class Precedence(Raised):
    """`names` are the two rules, in the order of the alphabet."""

    kind = "precedence"
    first: str
    second: str


def precedences(effects: Effects) -> Iterator[Lead]:
    """A pair that is met in both orders gives two answers to one question, and so none."""
    game = effects.game
    for _, lines in effects.scripts:
        runs = [
            (line, run.rule)
            for line in lines
            if isinstance(run := line.statement, ir.Run)
            and game.labels.get(("rule", run.rule.name), ("",))[0]
        ]
        for (one, first), (other, second) in combinations(runs, 2):
            if first is second or not _may_meet(one, other) or may_leave([first, second]):
                continue
            if _changes(first) & _goes_by(second, other) or _changes(second) & _goes_by(first, one):
                sites = [n for each in (first, second) if (n := site_of(each.body)) is not None]
                names = tuple(sorted((first.name, second.name)))
                spans = tuple(game.sites[each].span for each in sites)
                subject = Precedence(names, first.name, second.name)
                yield Lead(subject, next(iter(sites), None), spans)


def _may_meet(one: Line, other: Line) -> bool:
    """Each has an occasion of its own in the same rule, and neither rules out the other."""
    ours, theirs = ({t.span: t.condition for t in n.tests if not t.is_exit} for n in (one, other))
    is_either_or = any(theirs.get(span) == build.negation(test) for span, test in ours.items())
    are_apart = bool(ours.keys() - theirs.keys()) and bool(theirs.keys() - ours.keys())
    is_repeated = one.is_looped or other.is_looped
    return one.rules == other.rules and are_apart and not (is_either_or or is_repeated)


def _changes(rule: ir.Procedure) -> set[ir.Storage]:
    return {storage for part in walk([rule]) for storage in traits(part).writes}


def _goes_by(rule: ir.Procedure, call: Line) -> set[ir.Storage]:
    """What it tests or computes from. To add to a variable is not to go by it."""
    code: list[ir.Expr] = [each.condition for each in call.tests if not each.is_exit]
    for part in walk([rule]):
        if isinstance(part, ir.If):
            code.append(part.condition)
        elif isinstance(part, ir.Store):
            value = part.value.value if isinstance(part.value, ir.Checked) else part.value
            own = build.load(part.variable, part.indices)
            is_added = isinstance(value, ir.Binary) and value.op in "+-" and value.left == own
            code.append(value.right if isinstance(value, ir.Binary) and is_added else value)
    return {storage for part in walk(code) if (storage := traits(part).reads)}
