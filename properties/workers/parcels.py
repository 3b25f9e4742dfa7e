"""A spec that can be checked on another machine, which has none of its files."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rulespec import Configuration, Spec, ir
from rulespec.spec import BASE


class Parcel(Spec):
    """It holds one compiled game, and the plays that the game names as witnesses."""

    def __init__(self, spec: Spec, game: ir.Game) -> None:
        super().__init__(spec.name, spec.path, [*spec.declarations])
        self._game = game
        self._plays = [Path(each.path).read_bytes() for each in game.witnesses]

    def game(self, configuration: Configuration = BASE) -> ir.Game:
        return self._game

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Within the block, the witnesses are files on this machine."""
        with TemporaryDirectory() as folder:
            witnesses = []
            for number, (each, play) in enumerate(
                zip(self._game.witnesses, self._plays, strict=True)
            ):
                path = Path(folder, str(number), Path(each.path).name)
                path.parent.mkdir()
                path.write_bytes(play)
                witnesses.append(replace(each, path=str(path)))
            self._game = replace(self._game, witnesses=tuple(witnesses))
            yield
