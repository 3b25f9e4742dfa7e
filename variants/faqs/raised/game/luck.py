"""What chance can change in a set-up, so that all else is the same for every deal."""

from collections.abc import Sequence

from rulespec import ir
from rulespec.ir.analysis import Code, children, traits, walk


class Luck:
    """The `contents` of storages, and the `sizes` of zones, after all that it has followed.

    Once it `decides` where play goes, nothing holds for every deal.
    """

    def __init__(self) -> None:
        self.contents: set[ir.Storage] = set()
        self.sizes: set[ir.Storage] = set()
        self.decides = False
        self._locals: set[ir.Local] = set()
        self._entered: set[tuple[ir.Procedure, bool]] = set()

    def follow(self, block: ir.Block, *, repeats: bool = False) -> None:
        """What may run again is read again, until it changes nothing more."""
        for part in [block] if repeats else [(each,) for each in block]:
            before = -1
            while before != (before := len(self.contents) + len(self.sizes) + len(self._locals)):
                self._entered.clear()
                self._block(part, is_lucky=False)

    def _varies(self, *roots: Code) -> bool:
        return any(
            (isinstance(each, ir.Local) and each in self._locals)
            or (isinstance(each, ir.Size) and each.of.zone in self.sizes)
            or ((seen := traits(each).inspects) is not None and seen[0] in self.contents)
            for each in walk(roots)
        )

    def _block(self, block: ir.Block, *, is_lucky: bool) -> None:
        for node in block:
            own = [n for n in children(node) if not isinstance(n, ir.Located | ir.Procedure)]
            if isinstance(node, ir.If | ir.While):
                own = [node.condition]
            elif isinstance(node, ir.For):
                own = [*node.clauses]
            varies, effects = self._varies(*own), traits(node)
            if isinstance(node, ir.Let):
                self._locals |= {node.local} if varies else set()
            elif isinstance(node, ir.Run):
                given = zip(node.rule.parameters, node.arguments, strict=True)
                self._locals |= {local for local, value in given if self._varies(value)}
                if (node.rule, is_lucky) not in self._entered:
                    self._entered.add((node.rule, is_lucky))
                    self._block(node.rule.body, is_lucky=is_lucky)
            elif (whole := moved_whole(node)) and whole.source and whole.target:
                ends = whole.source, whole.target
                is_unsure = is_lucky or self._varies(*ends) or ends[0].zone in self.sizes
                self._moved([end.zone for end in ends], is_unsure=is_unsure)
            elif effects.runs:
                for each in effects.runs:
                    self._block(each, is_lucky=is_lucky or varies)
            elif effects.leaves:
                self.decides |= is_lucky or varies
            elif not isinstance(node, ir.Show):
                self.contents |= {*effects.writes} if effects.chance else set()
                self._moved(effects.writes, is_unsure=is_lucky or varies)

    def _moved(self, storages: Sequence[ir.Storage], *, is_unsure: bool) -> None:
        if is_unsure:
            self.sizes |= {*storages}
        if is_unsure or (len(storages) > 1 and storages[0] in self.contents):
            self.contents |= {*storages}


def moved_whole(node: ir.Statement) -> ir.Move | None:
    """`move all` is a loop over kinds, but moves as many pieces whichever they are."""
    match node:
        case ir.For(clauses=(_, ir.Let(local, ir.Count(of=of)), _), body=(ir.Move() as move,)):
            return move if (move.amount, move.source, move.span) == (local, of, node.span) else None
    return None
