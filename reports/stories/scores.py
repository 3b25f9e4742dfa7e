"""Scores as players say them. Higher always ranks first, so a lowest-wins key is written `-x`."""

from rulespec import ir


def lowest_wins(game: ir.Game, key: int = 0) -> bool:
    return _is_negated(game.ranking[key].value)


def _is_negated(expr: ir.Expr) -> bool:
    """By its form, since a score that is merely below zero is meant as it stands."""
    match expr:
        case ir.Binary(op="-", left=left):
            return left == ir.Const(0, 0) or _is_negated(left)
        case ir.Binary(op="+", left=left, right=right):
            return _is_negated(left) and _is_negated(right)
        case ir.Binary(op="*", left=left, right=right):
            return (left.high < 0 or _is_negated(left)) != (right.high < 0 or _is_negated(right))
        case ir.Pick(options=options):
            varying = [each for each in options if not isinstance(each, ir.Const)]
            return bool(varying) and all(map(_is_negated, varying))
        case ir.Call(function=ir.Function(value=value)) | ir.Fold(op="sum", value=value):
            return _is_negated(value)
    return False
