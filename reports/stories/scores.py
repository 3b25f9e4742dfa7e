"""Scores as players say them. A key written `-x` is said as `x`, of which the least wins."""

from rulespec import ir


def has_scores(game: ir.Game) -> bool:
    """Where seats win or lose together, a first key that counts nothing is not worth a figure."""
    key = game.ranking[0]
    is_count = key.family == ir.NUMBER and key.value.low < key.value.high
    return is_count or not game.has_common_results


def lowest_wins(game: ir.Game, key: int = 0) -> bool:
    return game.lowest[key] or spoken_sign(game, key) < 0


def spoken_sign(game: ir.Game, key: int = 0) -> int:
    return -1 if not game.lowest[key] and _is_negated(game.ranking[key].value) else 1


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
