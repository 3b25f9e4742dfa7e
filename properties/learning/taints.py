"""Which hidden things a value is worked out from."""

from collections.abc import Iterable

from engines.reference.peeks import is_mixed
from properties.learning.ways import Extent
from rulespec import ir
from rulespec.ir.analysis import Code, children, walk

# The hidden things that a value comes from, and how much of each it is.
Taint = frozenset[tuple[str, Extent]]
Frame = dict[int, Taint]
CLEAN = Taint()


def name_of(storage: ir.Storage) -> str:
    return (isinstance(storage, ir.Zone) and storage.part_of) or storage.name


def at_most(extent: Extent, *taints: Taint) -> Taint:
    return frozenset((name, min(own, extent)) for taint in taints for name, own in taint)


class Taints:
    """`_carried` is what each of the compiler's own storages may hold."""

    def __init__(self) -> None:
        self._carried: dict[ir.Storage, Taint] = {}
        self._called: dict[object, Taint] = {}

    def _stored(self, storage: ir.Storage) -> Taint:
        if storage.visibility == "public" or (
            isinstance(storage, ir.Zone) and not is_mixed(storage.supply)
        ):
            return CLEAN
        if storage.internal and name_of(storage) == storage.name:
            return self._carried.get(storage, CLEAN)
        return frozenset({(name_of(storage), Extent.WHOLE)})

    def _hint(self, parts: Iterable[Code], frame: Frame) -> Taint:
        return at_most(Extent.HINT, *(self._value(each, frame) for each in parts))

    def _value(self, code: Code, frame: Frame) -> Taint:
        match code:
            case ir.Local():
                return frame.get(code.slot, CLEAN)
            case ir.Checked() | ir.Old() | ir.Scalar():
                return self._value(code.value, frame)
            case ir.Load(variable=storage) | ir.ZoneRef(zone=storage):
                return self._stored(storage) | self._hint(code.indices, frame)
            case ir.Size() | ir.Marked():
                return self._hint(code.of.indices, frame)
            case ir.Piece():
                piece = at_most(Extent.PIECES, self._value(code.of, frame))
                return piece | self._hint([code.position], frame)
            case ir.Handful():
                counts = (self._value(each, frame) for each in code.counts)
                decks = (self._stored(n.of.zone) for n in walk([code]) if isinstance(n, ir.Count))
                return CLEAN.union(*counts, *decks)
            case ir.Call():
                key = code.function, tuple(self._value(each, frame) for each in code.arguments)
                if key not in self._called:
                    self._called[key] = self._value(code.function.value, dict(enumerate(key[1])))
                return self._called[key]
        return self._hint(children(code), frame)
