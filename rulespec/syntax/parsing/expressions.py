"""Parsing expressions and types, from the loosest operator to the tightest."""

from collections.abc import Callable, Sequence
from functools import partial

from rulespec import limits
from rulespec.diagnostics import Span, error
from rulespec.syntax import nodes
from rulespec.syntax.lexer import Line
from rulespec.syntax.parsing import hints
from rulespec.syntax.parsing.cursor import Cursor, whole
from rulespec.syntax.tokens import scan

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_OPERATOR_WORDS = ("and", "or", "if", "else", "for", "in")
_AFTER_A_VALUE = (*_OPERATOR_WORDS, "not", "implies", "of", "from", "to")
# A longer run of `and`, `or` or `+` is made a tree, so that it counts as little nesting.
_LONGEST_CHAIN = 8


def parse_fragment(stretch: Span) -> nodes.Expr:
    """An expression that stands alone: in a flag, or between braces in a text."""
    tokens = list(scan(stretch))
    if not tokens:
        raise error("syntax", stretch, "expected a value here", "write a number or a name")
    with limits.nesting(stretch):
        return whole(Line(tokens), expression)


def after(cursor: Cursor, *words: str) -> nodes.Expr:
    cursor.expect(*words)
    return expression(cursor)


def optional(cursor: Cursor, word: str) -> nodes.Expr | None:
    return expression(cursor) if cursor.accept(word) else None


def listed(cursor: Cursor) -> tuple[nodes.Expr, ...]:
    """Values between commas, which may stand in brackets so as to take several lines."""
    values = cursor.separated(expression)
    first = values[0]
    return (
        first.items if isinstance(first, nodes.Items) and first.items and not values[1:] else values
    )


def expression(cursor: Cursor) -> nodes.Expr:
    start = cursor.peek().span
    left = _conditional(cursor)
    if right := optional(cursor, "implies"):
        return nodes.Binary(cursor.since(start), "implies", left, right)
    return left


def _conditional(cursor: Cursor) -> nodes.Expr:
    start = cursor.peek().span
    then = _disjunction(cursor)
    if not cursor.accept("if"):
        return then
    condition = _disjunction(cursor)
    if not cursor.accept("else"):
        raise cursor.unexpected("`else`", hints.NO_ELSE)
    otherwise = _conditional(cursor)
    return nodes.Conditional(cursor.since(start), condition, then, otherwise)


def _chain(
    ops: Sequence[str], operand: Callable[[Cursor], nodes.Expr], cursor: Cursor
) -> nodes.Expr:
    start = cursor.peek().span
    first = left = operand(cursor)
    links = []
    while cursor.peek().text in ops:
        op = cursor.advance().text
        right = operand(cursor)
        left = nodes.Binary(cursor.since(start), op, left, right)
        links.append(left)
    if len(links) < _LONGEST_CHAIN or "*" in ops:
        return left
    terms = (nodes.Unary(n.right.span, "-", n.right) if n.op == "-" else n.right for n in links)
    return _tree(ops[0], [first, *terms], left.span)


def _tree(op: str, terms: Sequence[nodes.Expr], span: Span) -> nodes.Expr:
    if len(terms) == 1:
        return terms[0]
    half = len(terms) // 2
    return nodes.Binary(span, op, _tree(op, terms[:half], span), _tree(op, terms[half:], span))


def _negation(cursor: Cursor) -> nodes.Expr:
    start = cursor.peek().span
    if cursor.accept("not"):
        operand = _negation(cursor)
        return nodes.Unary(cursor.since(start), "not", operand)
    return comparison(cursor)


def comparison(cursor: Cursor) -> nodes.Expr:
    start = cursor.peek().span
    ops: list[str] = []
    operands = [_sum(cursor)]
    while True:
        if cursor.peek().text in _COMPARISONS:
            ops.append(cursor.advance().text)
            operands.append(_sum(cursor))
        elif cursor.at("in") or cursor.at("not", "in"):
            ops.append("not in" if cursor.accept("not") else "in")
            cursor.advance()
            operands.append(_range(cursor))
        elif ops:
            return nodes.Comparison(cursor.since(start), tuple(ops), tuple(operands))
        else:
            return operands[0]


def _range(cursor: Cursor, operand: Callable[[Cursor], nodes.Expr] | None = None) -> nodes.Expr:
    start = cursor.peek().span
    low = (operand or _sum)(cursor)
    if not cursor.accept(".."):
        return low
    high = _sum(cursor)
    return nodes.Range(cursor.since(start), low, high)


def _signed(cursor: Cursor) -> nodes.Expr:
    if cursor.peek().text not in ("-", "+"):
        return postfix(cursor)
    sign = cursor.advance()
    operand = _signed(cursor)
    return nodes.Unary(cursor.since(sign.span), sign.text, operand)


# The operators that chain, each with what it joins.
_product = partial(_chain, ("*", "//", "%"), _signed)
_sum = partial(_chain, ("+", "-"), _product)
_conjunction = partial(_chain, ("and",), _negation)
_disjunction = partial(_chain, ("or",), _conjunction)


def postfix(cursor: Cursor) -> nodes.Expr:
    start = cursor.peek().span
    value = atom(cursor)
    while True:
        if cursor.accept("["):
            index = _range(cursor, expression)
            cursor.expect("]")
            value = nodes.Index(cursor.since(start), value, index)
        elif cursor.accept("."):
            attribute = cursor.name("an attribute")
            arguments = cursor.bracketed(argument)
            value = nodes.Attribute(cursor.since(start), value, attribute, arguments)
        elif isinstance(value, nodes.Name) and cursor.at("("):
            value = _call(cursor, value)
        else:
            return value


def _call(cursor: Cursor, callee: nodes.Name) -> nodes.Call:
    words = ("through", "by") if callee.name == "enclosed" else ("through",)

    def at_through() -> bool:
        word, name, following = (cursor.peek(ahead).text for ahead in range(3))
        return word in words and following == "in" and name != "not"

    cursor.expect("(")
    arguments: list[nodes.Expr] = []
    while not (cursor.at(")") or at_through()):
        arguments.append(_named(cursor) or argument(cursor))
        if not cursor.accept(",") or cursor.done or cursor.at("]"):
            break
    through = _through(cursor) if cursor.peek().text in words else None
    cursor.expect(")")
    return nodes.Call(cursor.since(callee.span), callee, tuple(arguments), through)


def _named(cursor: Cursor) -> nodes.Entry | None:
    """`rank=3`. In a series, such an `=` is a slip for `==`."""
    start = cursor.position
    if cursor.peek().kind == "name" and cursor.peek(1).text == "=":
        name, value = cursor.name(), after(cursor, "=")
        if not cursor.at("for"):
            return nodes.Entry(cursor.since(name.span), name, value)
    cursor.position = start
    return None


def _through(cursor: Cursor) -> nodes.Through:
    word = cursor.advance()
    if cursor.peek(1).text != "in":
        raise cursor.unexpected("`NAME in TYPE`", f"write such as `{word.text} c in Cell if TEST`")
    tested = clause(cursor)
    past = clause(cursor) if cursor.accept("past") else None
    length, otherwise = optional(cursor, "by"), optional(cursor, "otherwise")
    return nodes.Through(cursor.since(word.span), tested, past, length, otherwise, word.text)


def atom(cursor: Cursor) -> nodes.Expr:
    token = cursor.peek()
    if token.kind == "number":
        return nodes.Number(token.span, cursor.number())
    if token.kind == "string":
        return nodes.Text(token.span, cursor.string())
    if token.kind == "name" and _is_a_name(cursor):
        return cursor.name()
    if cursor.at("("):
        items = cursor.bracketed(argument)
        if len(items) == 1 and cursor.tokens[cursor.position - 2].text != ",":
            return items[0]
        return nodes.Items(cursor.since(token.span), items)
    if cursor.at("["):
        items = cursor.bracketed(expression, "[]")
        return nodes.Pieces(cursor.since(token.span), items)
    if cursor.done:
        raise cursor.unexpected("a value", "write one; to go on below, open a round bracket")
    hint = "write a number, a name or an expression in brackets"
    raise cursor.unexpected("a value", hints.IN_PLACE_OF_A_VALUE.get(token.text, hint))


def _is_a_name(cursor: Cursor) -> bool:
    """Even `in` or `or` can name a value, where what follows shows that it is no operator."""
    word, following = cursor.peek().text, cursor.peek(1)
    if word not in _OPERATOR_WORDS:
        return word != "not"
    return following.kind in ("end", "symbol") or following.text in _AFTER_A_VALUE


def argument(cursor: Cursor) -> nodes.Expr:
    element = _range(cursor, expression)
    found = clauses(cursor)
    if not found:
        return element
    by, otherwise = keys(cursor), optional(cursor, "otherwise")
    return nodes.Comprehension(cursor.since(element.span), element, found, by, otherwise)


def keys(cursor: Cursor) -> tuple[nodes.Key, ...]:
    return cursor.separated(key) if cursor.accept("by") else ()


def key(cursor: Cursor) -> nodes.Key:
    """`lowest` is a spec's own name unless a value follows it."""
    start, following = cursor.peek().span, cursor.peek(1)
    goes_on = following.text in (*_AFTER_A_VALUE, "otherwise")
    is_negation = following.text == "not" and cursor.peek(2).text != "in"
    has_value = is_negation or (following.kind in ("name", "number") and not goes_on)
    end = cursor.advance().text if has_value and cursor.peek().text in ("lowest", "highest") else ""
    value = expression(cursor)
    return nodes.Key(cursor.since(start), value, end)


def clauses(cursor: Cursor) -> tuple[nodes.Clause, ...]:
    found = []
    while cursor.accept("for"):
        found.append(clause(cursor))
    return tuple(found)


def clause(cursor: Cursor) -> nodes.Clause:
    variable = cursor.name()
    cursor.expect("in")
    domain = type_expression(cursor)
    includes_start = cursor.accept("from")
    start = _sum(cursor) if includes_start or cursor.accept("after") else None
    condition = optional(cursor, "if")
    span = cursor.since(variable.span)
    return nodes.Clause(span, variable, domain, start, includes_start, condition)


def type_expression(cursor: Cursor) -> nodes.Expr:
    start = cursor.peek().span
    if any(cursor.at(shape, "of") for shape in ("handful", "bag", "row")):
        shape = cursor.advance().text
        cursor.advance()
        of = postfix(cursor)
        return nodes.Container(cursor.since(start), shape, of)
    base = _range(cursor)
    return nodes.OrNone(cursor.since(start), base) if cursor.accept("or", "none") else base
