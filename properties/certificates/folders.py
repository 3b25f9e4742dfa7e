"""The folder that `check --export` writes."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from engines.cache import write_atomically
from properties.verdicts import Result
from rulespec import Configuration
from rulespec.diagnostics import Span, error

INDEX = "proofs.json"
_OURS = re.compile(r"[A-Za-z0-9-]+-[0-9a-f]{12}\.smt2")
_LONGEST_NAME = 80


class Exported(NamedTuple):
    """The texts of the `files` by name, and by check what the index says of its proof."""

    files: dict[str, str]
    proofs: dict[str, dict[str, Any]]


class Folder:
    """It has a folder of obligations for each configuration, and one index of all the proofs."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._proofs: dict[tuple[Configuration, str], dict[str, Any]] = {}
        with self._writing():
            path.mkdir(parents=True, exist_ok=True)
            self._remove_earlier()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as problem:
            cause = f"cannot write there: {problem.strerror}"
            raise error("no-file", Span(f"--export {self._path}"), cause, "name a folder") from None

    def _remove_earlier(self) -> None:
        """The obligations of an earlier export would pass for those of this one."""
        if (self._path / INDEX).exists():
            for folder in self._path.glob("players-*/"):
                for file in folder.iterdir():
                    if _OURS.fullmatch(file.name):
                        file.unlink()
                with suppress(OSError):
                    folder.rmdir()
        write_atomically(self._path / INDEX, b"[]\n")

    def add(self, configuration: Configuration, exported: Exported) -> None:
        name = _name(configuration)
        with self._writing():
            for file, text in exported.files.items():
                (self._path / name).mkdir(exist_ok=True)
                (self._path / name / file).write_text(text, encoding="ascii")
        for check, proof in exported.proofs.items():
            files = [f"{name}/{file}" for file in proof["obligations"]]
            self._proofs[configuration, check] = proof | {"obligations": files}

    def finish(self, results: Sequence[Result]) -> list[str]:
        """Writes the index, and gives a notice of the proofs that have no obligations."""
        index, others = [], dict(self._proofs)
        for result in results:
            proof = others.pop((result.configuration, result.name), None)
            if result.check.kind == "case" and result.verdict == "proved":
                proof = {"method": result.method, "detail": result.detail}
                proof |= {"leaves_out_known": False, "obligations": []}
            if proof or result.verdict == "proved":
                heading = {"check": result.name, "flags": [*result.configuration.flags]}
                index.append(heading | (proof or {"obligations": None}))
        # Whether an endless play needs luck is proved too, though it is no check.
        index += ({"check": name, "flags": [*at.flags]} | e for (at, name), e in others.items())
        with self._writing():
            write_atomically(self._path / INDEX, json.dumps(index, indent=1).encode() + b"\n")
        return [*_notices(index)]


def _notices(index: list[dict[str, Any]]) -> Iterator[str]:
    def names(obligations: object) -> str:
        checks = (each["check"] for each in index if each["obligations"] == obligations)
        words = ("the cases" if each.startswith("case:") else f"`{each}`" for each in checks)
        return ", ".join(dict.fromkeys(words))

    if plain := names([]):
        yield f"These proofs asked no solver, and so have no obligations to export: {plain}."
    if late := names(None):
        yield f"The budget ran out before these proofs were exported: {late}."


def _name(configuration: Configuration) -> str:
    words = re.sub("[^A-Za-z0-9_]+", "-", flags := " ".join(configuration.flags)).strip("-")
    if len(configuration.flags) == 2:
        return words
    return f"{words[:_LONGEST_NAME]}-{sha256(ascii(flags).encode()).hexdigest()[:6]}"
