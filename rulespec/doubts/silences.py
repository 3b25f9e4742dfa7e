"""What a spec must decide, though rulebooks often leave it unsaid: ties, floors and empty decks."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from rulespec import ir
from rulespec.doubts.questions import TOTAL, Phrase
from rulespec.doubts.sites import Doubt, Sites
from rulespec.doubts.writing import Writer
from rulespec.lint.reach import names_in
from rulespec.slips.rules import base_name
from rulespec.slips.slip import rewritten
from rulespec.slips.wording import keys_text, written
from rulespec.syntax import nodes

_SUM, _PRODUCT = 7, 8
_LATER_SEAT = "a last key added, for the later seat"
# A score that can fall no further only says who won.
_MERE_RESULT = 2


def silences(sites: Sites) -> Iterator[Doubt]:
    if sites.ranking:
        for find in (_tie, _no_floor, _floor, _counted):
            yield from find(sites, sites.ranking)
    for find_anywhere in (_empty, _rounding, _picked):
        yield from find_anywhere(sites)


def _renamed(node: nodes.Expr, names: Mapping[str, str]) -> nodes.Expr:
    def change(_: nodes.Node, inner: nodes.Node) -> Sequence[nodes.Node]:
        if isinstance(inner, nodes.Name) and inner.name in names:
            return [replace(inner, name=names[inner.name])]
        return [inner]

    result: nodes.Expr = rewritten([node], change)[0]
    return result


def _unused(sites: Sites, within: nodes.Node) -> str:
    used = names_in(nodes.walk([within])) | {each.name for each in sites.rules.declarations}
    return next(name for n in range(1, len(used) + 2) if (name := "q" * n) not in used)


def _tie(sites: Sites, ranking: nodes.Ranking) -> Iterator[Doubt]:
    game, keys = sites.game, ranking.keys
    topic = "second_tie" if keys[1:] else "tie"
    has_sides = any(isinstance(each, nodes.Side) for each in sites.rules.declarations)
    if game.players == 1 or game.is_cooperative or has_sides or sites.is_declared(*keys[1:]):
        return
    if sites.sentences.settle(topic, [ranking.span]):
        return
    p, q = ranking.player.name, _unused(sites, ranking)
    by = keys_text(tuple(replace(each, value=_renamed(each.value, {p: q})) for each in keys))
    # Only the last of tied leaders gets a key, so that no other game is counted as changed.
    leader = f"highest({q} for {q} in Player by {by}"
    test = f"{p} == {leader}, {q}) != {leader})"
    change, write = _LATER_SEAT, partial(Writer.add_key, last=keys[-1], new="1", also=test)
    name = topic if keys[1:] else "tied_win"
    yield Doubt(
        topic, name, ranking.span, change, write, {}, *sites.sentence([ranking.span], topic)
    )


def _score(sites: Sites, key: nodes.Key) -> tuple[nodes.Expr, bool]:
    """Where it is worked out, and whether the key is its negative."""
    value, is_negated = key.value, False
    while True:
        if isinstance(value, nodes.Unary) and value.op == "-":
            value, is_negated = value.operand, not is_negated
        elif defined := sites.defined(value):
            value = defined.value
        else:
            return value, is_negated


def _is_zero(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Number) and not node.value


def _no_floor(sites: Sites, ranking: nodes.Ranking) -> Iterator[Doubt]:
    (value, is_negated), key = _score(sites, ranking.keys[0]), sites.game.ranking[0]
    bounds = key.value
    if key.family != ir.NUMBER or sites.is_declared(value):
        return
    if (bounds.high if is_negated else -bounds.low) <= _MERE_RESULT or isinstance(
        value, nodes.Conditional
    ):
        return
    losses = [
        line
        for _, line in sites.lines
        if isinstance(line, nodes.Assign) and line.op == "-="
        if isinstance(value, nodes.Index | nodes.Name)
        and base_name(line.target) == base_name(value)
    ]
    changes = [(n.value, f"min({written(n.value)}, {written(n.target)})") for n in losses]
    changes = changes or [(value, f"max({written(value)}, 0)")]
    spans = [*(each.span for each, _ in changes), ranking.span]
    if sites.is_declared(*losses) or sites.sentences.settle("floor", spans):
        return

    def write(writer: Writer) -> None:
        for old, new in changes:
            writer.value(old, new)

    change, blanks = f"`{changes[0][1]}` for `{written(changes[0][0])}`", {"thing": Phrase(TOTAL)}
    sentence = sites.sentence(spans, "floor")
    yield Doubt("no_floor", "negative_total", spans[0], change, write, blanks, *sentence)


def _unfloored(line: nodes.Node, node: nodes.Node) -> nodes.Expr | None:
    """The `a - b` of `max(a - b, 0)`, or the `b` of `a -= min(b, a)`."""
    if not (isinstance(node, nodes.Call) and len(node.arguments) == 2):
        return None
    is_loss = isinstance(line, nodes.Assign) and line.op == "-=" and line.value is node
    for one, other in (node.arguments, node.arguments[::-1]):
        if node.callee.name == "max" and _is_zero(other) and isinstance(one, nodes.Binary):
            return one
        if node.callee.name == "min" and is_loss and other == getattr(line, "target", None):
            return one
    return None


def _floor(sites: Sites, ranking: nodes.Ranking) -> Iterator[Doubt]:
    """Only in a score: nobody thinks that coins in the hand can be fewer than none."""
    scored = sites.rules.with_defines(names_in(nodes.walk([ranking.keys[0]])))
    variables = {n.name: n for n in sites.rules.declarations if isinstance(n, nodes.Variable)}
    found = defaultdict[tuple[str, str], list[tuple[nodes.Expr, nodes.Expr]]](list)
    for owner, line, node in sites.values():
        is_stored = isinstance(line, nodes.Assign)
        name = base_name(line.target) if isinstance(line, nodes.Assign) else owner.name
        counts = (name in scored and (is_stored or owner.keyword == "define")) or owner is ranking
        if counts and (new := _unfloored(line, node)) and not sites.is_declared(line):
            assert isinstance(node, nodes.Expr)
            found["var" if is_stored else owner.keyword, name].append((node, new))
    for (kind, name), changes in found.items():
        spans = [old.span for old, _ in changes]
        if sites.sentences.settle("floor", spans):
            continue
        change = f"`{written(changes[0][1])}` for `{written(changes[0][0])}`"
        span = variables[name].type if kind == "var" and name in variables else None
        if isinstance(span, nodes.Range) and _is_zero(span.low):
            changes.append((span.low, nodes.Unary(span.span, "-", span.high)))
        write, blanks = partial(_write_values, changes), {"thing": sites.called(kind, name)}
        sentence = sites.sentence(spans, "floor")
        yield Doubt("floor", f"negative_{name}", spans[0], change, write, blanks, *sentence)


def _write_values(changes: Sequence[tuple[nodes.Expr, nodes.Expr]], writer: Writer) -> None:
    for old, new in changes:
        writer.value(old, written(new, 1))


def _counted(sites: Sites, ranking: nodes.Ranking) -> Iterator[Doubt]:
    """A tie-break that counts a zone, of which the score takes only some pieces."""
    scored = sites.rules.with_defines(names_in(nodes.walk([ranking.keys[0]])))
    sums = [
        (owner.parameters[0].name, node.clauses[0])
        for owner, _, node in sites.values()
        if isinstance(owner, nodes.Define) and owner.name in scored and len(owner.parameters) == 1
        if isinstance(node, nodes.Comprehension) and len(node.clauses) == 1
    ]
    for key in ranking.keys[1:]:
        size, _ = _score(sites, key)
        if not (isinstance(size, nodes.Call) and size.callee.name == "size"):
            continue
        if not isinstance(zone := size.arguments[0], nodes.Index):
            continue
        name = base_name(zone)
        for player, clause in sums:
            if not (
                clause.condition and name in sites.rules.with_defines(sites.rules.names([clause]))
            ):
                continue
            test = written(_renamed(clause.condition, {player: written(zone.index)}))
            new = f"count({test} for {clause.variable.name} in {written(zone)})"
            change, write = (
                f"`{new}` for `{written(size)}`",
                partial(Writer.value, node=size, new=new),
            )
            sentence, _ = sites.sentence([size.span, ranking.span], "second_tie")
            blanks = {"thing": sites.called("zone", name)}
            yield Doubt("counted", f"{name}_in_tie", size.span, change, write, blanks, sentence)
            return


def _emptied(line: nodes.Node) -> tuple[nodes.Expr, str, str] | None:
    """A deck that this line does without or refills, the topic, and a test that it is out."""
    if isinstance(line, nodes.Draw) and (line.up_to or line.reshuffling):
        test = f"size({written(line.source)}) < {written(line.amount, _SUM)}"
        return line.source, "reshuffled" if line.reshuffling else "empty", test
    match line:
        case nodes.If(
            condition=nodes.Comparison(
                ops=(op,), operands=(nodes.Call() as size, nodes.Number(value=0))
            )
        ) if size.callee.name == "size":
            deck, inside = size.arguments[0], nodes.walk(line.then + line.otherwise)
            moves = [each for each in inside if isinstance(each, nodes.Move | nodes.Draw)]
            if any(each.target == deck for each in moves):
                return deck, "reshuffled", f"{written(size)} == 0"
            if op != "==" and any(each.source == deck for each in moves):
                return deck, "empty", f"{written(size)} == 0"
    return None


def _empty(sites: Sites) -> Iterator[Doubt]:
    """Only of a hidden deck that all share."""
    found = defaultdict[str, list[tuple[nodes.Statement, str, str]]](list)
    for _, line in sites.lines:
        if isinstance(line, nodes.Statement) and (emptied := _emptied(line)):
            zone = sites.rules.storages.get(base_name(emptied[0]))
            if zone and zone.visibility == "hidden" and not zone.indices:
                found[zone.name].append((line, *emptied[1:]))
    for name, own in found.items():
        lines = [line for line, *_ in own]
        spans = [each.span for each in lines]
        ends = any(isinstance(n, nodes.Goto) and not n.phase for n in nodes.walk(lines))
        if ends or sites.is_declared(*lines) or sites.sentences.settle("empty", spans):
            continue
        inner = {id(each) for line in lines for each in nodes.walk([line])[1:]}
        tests = [(line, test) for line, _, test in own if id(line) not in inner]
        change, write = f"`if {tests[0][1]}: end` added", partial(_write_ends, tests)
        blanks, sentence = {"thing": sites.called("zone", name)}, sites.sentence(spans)
        yield Doubt(own[0][1], f"empty_{name}", spans[0], change, write, blanks, *sentence)


def _write_ends(tests: Sequence[tuple[nodes.Statement, str]], writer: Writer) -> None:
    for line, test in tests:
        writer.before(line, ["end"], also=test)


def rounded_otherwise(node: nodes.Node) -> tuple[str, str] | None:
    """How a division is rounded, and the text that rounds it the other way."""
    if not (isinstance(node, nodes.Binary) and node.op == "//"):
        return None
    left, by = node.left, node.right
    spare = str(by.value - 1) if isinstance(by, nodes.Number) else f"{written(by, _SUM)} - 1"
    whole, divisor = written(left, _SUM), written(by, _PRODUCT + 1)
    if whole.endswith(f" + {spare}"):
        return "rounded_up", f"({whole.removesuffix(f' + {spare}')}) // {divisor}"
    return "rounded_down", f"({whole} + {spare}) // {divisor}"


def _is_sharing(sites: Sites, owner: nodes.Declaration, node: nodes.Node) -> bool:
    """Not a deal, nor a count of whole sets, nor a position that is counted from 1."""
    assert isinstance(node, nodes.Binary)
    is_set = isinstance(node.left, nodes.Index | nodes.Call) and isinstance(
        node.right, nodes.Number
    )
    is_held = isinstance(sites.rules.storages.get(base_name(node.left)), ir.Variable)
    is_half = is_held or written(node.left).startswith(("size(", "sum("))
    is_deal = owner.name == sites.game.phases[0].name
    return not (is_deal or written(node.left).endswith(" - 1") or (is_set and not is_half))


def _rounding(sites: Sites) -> Iterator[Doubt]:
    for owner, line, node in sites.values():
        if not (other := rounded_otherwise(node)) or sites.is_declared(line):
            continue
        # Where the remainder is used too, nothing is lost by rounding.
        if any(getattr(each, "op", "") == "%" for each in nodes.walk([owner])):
            continue
        is_cued = sites.sentence([node.span], "rounding")[1]
        if (is_cued or _is_sharing(sites, owner, node)) and not sites.sentences.settle(
            "rounding", [node.span]
        ):
            assert isinstance(node, nodes.Expr)
            (topic, new), sentence = other, sites.sentence([node.span], "rounding")
            change, write = (
                f"`{new}` for `{written(node)}`",
                partial(Writer.value, node=node, new=new),
            )
            blanks = {"thing": sites.called(owner.keyword, owner.name)}
            yield Doubt(
                topic, f"rounding_{owner.name}", node.span, change, write, blanks, *sentence
            )


def _picked(sites: Sites) -> Iterator[Doubt]:
    """`highest` and `lowest` take the first of those who tie."""
    for owner, line, node in sites.values():
        match node:
            case nodes.Call(
                callee=nodes.Name(name="highest" | "lowest" as end),
                arguments=(nodes.Comprehension(clauses=(clause,), keys=(*_, last)),),
            ) if written(clause.domain) == "Player" and not sites.is_declared(line):
                if sites.sentences.settle("tie", [node.span]):
                    continue
                p, q = clause.variable.name, _unused(sites, owner)
                key = f"count({q} < {p} for {q} in Player)"
                if clause.start:
                    start = written(clause.start)
                    start = start if clause.includes_start else f"next({start})"
                    key = f"({key} + players - count({q} < {start} for {q} in Player)) % players"
                key = key if end == "highest" else f"-({key})"
                write = partial(Writer.add_key, last=last, new=key)
                blanks = {"thing": sites.called(owner.keyword, owner.name)}
                change, sentence = _LATER_SEAT, sites.sentence([node.span], "tie")
                yield Doubt(
                    "picked", f"tie_{owner.name}", node.span, change, write, blanks, *sentence
                )
