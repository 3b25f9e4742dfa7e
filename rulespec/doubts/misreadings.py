"""Which slips of the generator are readings that a reader could really take."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from rulespec import ir
from rulespec.doubts.questions import DRAWING, MOVING, Phrase
from rulespec.doubts.sites import Doubt, Sites
from rulespec.doubts.writing import Writer
from rulespec.lint.reach import names_in
from rulespec.slips.rules import base_name
from rulespec.slips.slip import Slip, truth
from rulespec.slips.wording import written
from rulespec.syntax import nodes

# A cue of two readings, by the kind of slip that it invites.
_INVITED = {"player": "pronoun", "quantifier": "any"}
_LIMITS = {"at_least", "at_most", "over", "under", "exactly", "reaching"}
_SEQUENCE = {"before", "after", "then", "first"}
_OTHERS = {"other", "neighbour", "defender"}
_DUTIES = {"may", "must", "needless", "forbidden", "choice"}


def misreadings(sites: Sites) -> Iterator[Doubt]:
    for slip in sites.slips:
        if not sites.is_declared(*(each.node for each in slip.edits)):
            for find in (_limit, _order, _optional, _yourself, _invited):
                yield from find(sites, slip)
    yield from _none(sites)
    yield from _grouping(sites)


def _doubt(sites: Sites, slip: Slip, topic: str, name: str, *cues: str, **blanks: Phrase) -> Doubt:
    blanks = {"thing": sites.called(slip.owner.keyword, slip.owner.name)} | blanks
    write, sentence = partial(Writer.slip, slip=slip), sites.sentence([slip.span], *cues)
    name = f"{name}_{slip.owner.name}"
    return Doubt(topic, name, slip.span, slip.change, write, blanks, *sentence)


def _limit(sites: Sites, slip: Slip) -> Iterator[Doubt]:
    """Where the sentence gives the number and no word for the limit. With none, only at the end."""
    node = slip.edits[0].node
    if slip.kind != "comparison" or not isinstance(node, nodes.Comparison) or node.ops[1:]:
        return
    (op,), limit = node.ops, node.operands[1]
    if op == "==" or (number := sites.number(limit)) is None or number < 2:
        return
    behind = sites.sentences.behind(node.span)
    if about := [each for each in behind if number in each.numbers]:
        is_open = any(each.doubts & {"inclusive", "between"} for each in about)
        is_open |= "=" not in op and not any(each.senses & _LIMITS for each in about)
    else:
        tests = (line for _, line in sites.lines if isinstance(line, nodes.If))
        endings = (n.condition for n in tests if any(map(partial(_is_end, sites), n.then)))
        is_open = not behind and op == ">" and any(n is node for n in nodes.walk([*endings]))
    if is_open:
        topic = "included" if "=" in op else "excluded"
        blank = Phrase(written(limit).replace("_", " "), "code")
        yield _doubt(sites, slip, topic, "limit", "inclusive", "between", limit=blank)


def _is_end(sites: Sites, node: nodes.Statement) -> bool:
    meant = sites.rules.meant(node)
    return isinstance(meant, nodes.Goto) and not meant.phase


def _effect(sites: Sites, node: nodes.Node) -> Phrase | None:
    """What players would call it, unless it is only bookkeeping."""
    match node:
        case nodes.RuleCall() if node.rule.name in sites.rules.rules:
            changed = map(sites.rules.storages.get, sites.rules.footprint(node).writes)
            variables = (each for each in changed if isinstance(each, ir.Variable))
            passes_turn = any(
                n.type.family == sites.game.seats and not n.indices for n in variables
            )
            return (
                None
                if passes_turn or sites.rules.leaves([node])
                else sites.called("rule", node.rule.name)
            )
        case nodes.Ask():
            return sites.called("action", node.actions[0].name)
        case nodes.Draw():
            return Phrase(DRAWING, None, (("thing", sites.called("zone", base_name(node.source))),))
        case nodes.Move() if node.target and node.what == "all":
            return Phrase(MOVING, None, (("thing", sites.called("zone", base_name(node.target))),))
        case nodes.For(body=(only,)) | nodes.If(then=(only,), otherwise=()):
            return _effect(sites, only)
    return None


def _order(sites: Sites, slip: Slip) -> Iterator[Doubt]:
    """Not in a set-up, nor where a sentence gives the order, or each effect has its own."""
    if slip.kind != "order" or slip.owner.name == sites.game.phases[0].name:
        return
    second, first = (each.node for each in slip.edits)
    one, other = _effect(sites, first), _effect(sites, second)
    behind = sites.sentences.behind(first.span)
    if behind != sites.sentences.behind(second.span) or any(n.senses & _SEQUENCE for n in behind):
        return
    assert isinstance(first, nodes.Statement) and isinstance(second, nodes.Statement)
    early, late = map(sites.rules.footprint, (first, second))
    # Nobody draws a new hand and then discards it, or draws before refilling the deck.
    is_plain = isinstance(first, nodes.Move | nodes.If) and (
        early.takes & late.fills or early.fills & late.takes
    )
    if one and other and one != other and not is_plain:
        yield _doubt(sites, slip, "order", "order", first=one, second=other)


def _optional(sites: Sites, slip: Slip) -> Iterator[Doubt]:
    """Where the sentence hedges, or lacks the "may" that the spec has."""
    ask = slip.edits[0].node
    if slip.kind != "must" or not isinstance(ask, nodes.Ask):
        return
    behind, hedges = sites.sentences.behind(ask.span), ("should", "vague", "may_not")
    is_silent = bool(behind) and not any(each.senses & _DUTIES for each in behind)
    if sites.sentence([ask.span], *hedges)[1] or (ask.may_decline and is_silent):
        topic, thing = (
            "may" if ask.may_decline else "must",
            sites.called("action", ask.actions[0].name),
        )
        yield _doubt(sites, slip, topic, "optional", *hedges, thing=thing)


def _yourself(sites: Sites, slip: Slip) -> Iterator[Doubt]:
    """Where an action refuses the acting player as its target, and no sentence says "another"."""
    node, _, new = slip.edits[0]
    if slip.kind != "condition" or not isinstance(slip.owner, nodes.Rule):
        return
    if isinstance(node, nodes.Binary) and node.op == "and":
        node = node.left if new is node.right else node.right
    elif new != truth(node.span, True):
        return
    if not (isinstance(node, nodes.Comparison) and node.ops == ("!=",)):
        return
    parameters = {each.name for each in slip.owner.parameters if slip.owner.keyword == "action"}
    if len(names_in([*node.operands]) & parameters) != 1:
        return
    behind = sites.sentences.behind(node.span)
    is_open = behind and not any(each.senses & _OTHERS for each in behind)
    if is_open and all(map(sites.rules.is_player, node.operands)):
        yield _doubt(sites, slip, "yourself", "self")


def _invited(sites: Sites, slip: Slip) -> Iterator[Doubt]:
    if not (cue := _INVITED.get(slip.kind)) or not sites.sentence([slip.span], cue)[1]:
        return
    node = slip.edits[0].node
    is_fit = {
        "pronoun": isinstance(slip.edits[0].new, nodes.Name),
        "any": isinstance(node, nodes.Call) and node.callee.name in ("any", "all"),
    }
    if is_fit[cue]:
        before, after = Phrase(slip.before, "code"), Phrase(slip.after, "code")
        yield _doubt(sites, slip, cue, cue, cue, before=before, after=after)


def _grouping(sites: Sites) -> Iterator[Doubt]:
    """A sentence has no brackets to say whether `a and b or c` is `a and (b or c)`."""
    for owner, line, node in sites.values():
        if not isinstance(node, nodes.Binary) or sites.is_declared(line):
            continue
        left, right, mixed = node.left, node.right, {"and", "or"}
        if isinstance(left, nodes.Binary) and {node.op, left.op} == mixed:
            new = replace(left, right=replace(node, left=left.right))
        elif isinstance(right, nodes.Binary) and {node.op, right.op} == mixed:
            new = replace(right, left=replace(node, right=right.left))
        else:
            continue
        if (found := sites.sentence([node.span], "and_or"))[1]:
            before, after = written(node), written(new)
            blanks = {"before": Phrase(before, "code"), "after": Phrase(after, "code")}
            blanks["thing"] = sites.called(owner.keyword, owner.name)
            change, write = f"`{after}` for `{before}`", partial(Writer.value, node=node, new=after)
            yield Doubt("and_or", f"and_or_{owner.name}", node.span, change, write, blanks, *found)


def _none(sites: Sites) -> Iterator[Doubt]:
    """ "Up to 3" does not say whether the choice starts at 0 or at 1."""
    for action in nodes.with_actions(sites.rules.declarations):
        is_live = action.keyword == "action" and action.span in sites.rules.live
        for each in action.parameters if isinstance(action, nodes.Rule) and is_live else ():
            sentence, is_cued = sites.sentence([each.span], "up_to")
            match each.type:
                case nodes.Range(low=nodes.Number(value=0 | 1) as low) if is_cued:
                    topic, new = "none_refused" if low.value else "none_allowed", str(1 - low.value)
                    change = f"`{each.name}` from {new}, not {low.value}"
                    write = partial(Writer.value, node=low, new=new)
                    blanks, name = (
                        {"thing": sites.called("action", action.name)},
                        f"none_{action.name}",
                    )
                    yield Doubt(topic, name, low.span, change, write, blanks, sentence, is_cued)
