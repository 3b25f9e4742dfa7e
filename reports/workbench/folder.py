"""The files that the table may read: those in the spec's folder, and any named at the start."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path, PureWindowsPath

from engines.play.replay_files import Replay
from reports.catalogues.finding import catalogues_of, translator
from reports.languages.tags import ENGLISH, catalogues_in
from reports.languages.translator import LOCALES, Translator
from rulespec import Configuration, InputError, Spec, load
from rulespec.diagnostics import Span, error
from rulespec.syntax.files import beside
from variants.faqs.edits import edits_path

_MOST_REPLAYS = 200


class Folder:
    """`spec` is the latest that could be read. The other arguments are as the command gave them."""

    def __init__(
        self, game: str, configuration: Configuration, lang: str, replays: Path | None
    ) -> None:
        self.spec, self._lang, self._replays = load(game), lang, replays
        self._path = self.spec.path.parent
        declared = {each.name for each in self.spec.variants}
        self.variant_files = [each for each in configuration.variants if each not in declared]
        self._stamps: dict[Path, object] = {}
        self.watch([*self.spec.files, *map(Path, [*self.variant_files, lang])])

    def watch(self, files: Iterable[Path]) -> None:
        """A file of `include`s alone declares nothing, so all specs nearby are watched too."""
        for each in (*files, *self._path.glob("*.rules"), *catalogues_of(self.spec)):
            self._stamps.setdefault(each, _stamp(each))

    def has_changed(self) -> bool:
        """Since this was last asked."""
        before, self._stamps = self._stamps, {each: _stamp(each) for each in self._stamps}
        self.watch(())
        return before != self._stamps

    def reread(self) -> Spec:
        self.spec = load(self.spec.name)
        return self.spec

    def watch_causes(self, problem: InputError) -> None:
        """Mending a broken spec may take a change to a new file, or one that is not there yet."""
        self.watch([self._path, *(Path(each.span.file) for each in problem.diagnostics)])

    def languages(self) -> list[str]:
        tags = [*catalogues_in(LOCALES).values(), *catalogues_of(self.spec).values()]
        return [*dict.fromkeys([ENGLISH, *filter(None, tags), self._lang])]

    def translator(self, lang: str) -> Translator:
        self.refuse_links_out()
        return translator(self.spec, lang)

    def refuse_links_out(self) -> None:
        """The compiler checks the files that a spec names, but these are found by their names."""
        for each in filter(Path.exists, (*catalogues_of(self.spec), edits_path(self.spec))):
            beside(each.name, Span(str(self.spec.path)))

    def replays(self) -> dict[str, Path]:
        """Those that may be of this game, the newest first, by the names that the page shows."""
        found = [*_files_in(self._path, "*.json"), *_files_in(self._path, "*/*.json")]
        names = {each: each.relative_to(self._path).as_posix() for each in found}
        if self._replays:
            names |= {each: each.as_posix() for each in _files_in(self._replays, "*.json")}
        newest = sorted(names, key=lambda each: -(_stamp(each) or (0,))[0])
        return {names[each]: each for each in islice(newest, _MOST_REPLAYS)}

    def variant(self, name: object, origin: str) -> str:
        """One that a replay or the page names, as the compiler may be given it."""
        if name in [*(each.name for each in self.spec.variants), *self.variant_files]:
            return str(name)
        # A Windows path splits at either slash, so this reads a replay from any system.
        parts = PureWindowsPath(str(name)).parts
        for each in self.variant_files:
            if parts[-1:] == (Path(each).name,):
                return each
        for start in range(len(parts))[-8:] if str(name).endswith(".rules") else ():
            with suppress(InputError):
                return str(beside("/".join(parts[start:]), Span(str(self.spec.path))))
        cause = f"`{name}` is no variant of the spec, and no file in its folder"
        raise error("outside-folder", Span(origin), cause, "give its file to --with")

    def confined(self, saved: Replay, origin: str) -> Replay:
        """The replay as one of this spec, naming no file that may not be read."""
        variants = saved.get("with")
        if isinstance(variants, list):
            variants = [self.variant(each, origin) for each in variants]
        return saved | {"game": self.spec.name, "with": variants}


def _stamp(path: Path) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        found = os.stat(path)
        return found.st_mtime_ns, found.st_size
    return None


def _files_in(folder: Path, pattern: str) -> Iterator[Path]:
    """A link that leads out of it is not followed."""
    for each in folder.glob(pattern):
        with suppress(OSError, RuntimeError):
            if each.resolve().is_relative_to(folder.resolve()) and each.is_file():
                yield each
