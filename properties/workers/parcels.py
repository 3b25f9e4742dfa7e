"""A spec that can be checked on another machine, which has none of its files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rulespec import Configuration, Spec, ir, load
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


class Files:
    """All that a spec has read so far, for a machine that must compile it in other ways too."""

    def __init__(self, spec: Spec, configuration: Configuration) -> None:
        paths = [each.absolute() for each in spec.files if each.is_file()]
        top = Path(os.path.commonpath([each.parent for each in paths]))
        self._contents = {each.relative_to(top): each.read_bytes() for each in paths}
        self._path, self._configuration = spec.path.absolute().relative_to(top), configuration
        files = (each for each in configuration.variants if Path(each).is_file())
        self._variants = {each: Path(each).absolute().relative_to(top) for each in files}

    @contextmanager
    def opened(self) -> Iterator[tuple[Spec, Configuration]]:
        """Within the block, they are files on this machine."""
        with TemporaryDirectory() as folder:
            for path, content in self._contents.items():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(content)
            moved = {name: folder / path for name, path in self._variants.items()}
            variants = tuple(str(moved.get(each, each)) for each in self._configuration.variants)
            yield load(folder / self._path), replace(self._configuration, variants=variants)
