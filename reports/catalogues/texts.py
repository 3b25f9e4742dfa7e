"""The texts that a translator is given: a game's, and our own."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import is_dataclass
from typing import NamedTuple

from jinja2 import Environment
from jinja2 import nodes as jinja

from reports.languages.translator import CREDITS, LOCALES
from reports.stories.reveals import revealed_names
from reports.stories.words import is_coordinate, spaced, value_texts
from rulespec import InputError, Spec, ir
from rulespec.diagnostics import Span
from rulespec.doubts import questions
from rulespec.ir.analysis import live_sites, play_code, walk
from rulespec.provenance import Notes
from rulespec.syntax import nodes

_TEXT_FIELDS = ("text", "question", "reason", "template")
_NOTE_FIELDS = ("source", "place", "wording", "answer", "assumed", "situation")


class Text(NamedTuple):
    """`many` is a plural form, and `remark` tells the translator what the text is."""

    context: str | None
    text: str
    many: str | None = None
    remark: str = ""


def own_texts() -> Iterator[Text]:
    """Those of rulespec itself, from its source, in alphabetical order."""
    yield Text(None, CREDITS, remark="a sentence for the foot of the page: who translated it")
    found = [texts for name, texts in _calls() if texts and name in ("tr", "plural")]
    found += ([each] for each in questions.texts())
    for texts in sorted(found, key=lambda each: (each[0].casefold(), each)):
        yield Text(None, texts[0], texts[1] if len(texts) > 1 else None)


def _calls() -> Iterator[tuple[str, list[str]]]:
    """Babel's own extractors pass over calls in f-strings, and methods in templates."""
    for path in LOCALES.parents[1].rglob("*.py"):
        for call in (n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.Call)):
            texts = [str(each.value) for each in call.args if isinstance(each, ast.Constant)]
            yield ast.unparse(call.func).rpartition(".")[2], texts
    for path in LOCALES.parents[1].rglob("*.html"):
        for found in Environment().parse(path.read_text("utf-8")).find_all(jinja.Call):
            name = getattr(found.node, "attr", None) or getattr(found.node, "name", "")
            yield str(name), [each.value for each in found.args if isinstance(each, jinja.Const)]


def game_texts(spec: Spec) -> Iterator[Text]:
    """Under every variant. A name without a label is translated as it is shown."""
    games = [spec.game()]
    for heading in spec.variants:
        with suppress(InputError):
            games.append(spec.game(heading.context))
    yield Text(None, games[0].title, remark="title")
    for game in games:
        yield from _names(game)
        yield from (Text(None, each, remark="revealed") for each in revealed_names(game))
        yield from (Text(None, each.reason, remark="assumed") for each in game.assumptions)
    for declared in spec.declarations:
        yield from _written(declared, getattr(declared, "keyword", ""))


def _written(part: object, within: str) -> Iterator[Text]:
    if isinstance(part, Notes):
        texts = ((field, getattr(part, field)) for field in _NOTE_FIELDS)
        yield from (Text(None, text, remark=field) for field, text in texts if text)
    elif isinstance(part, tuple | list):
        yield from (text for each in part for text in _written(each, within))
    elif is_dataclass(part) and not isinstance(part, Span):
        if isinstance(part, nodes.Case):
            # With an empty answer it is a test, which readers never see.
            shown = (Text(None, part.question, remark="case"), *_written(part.notes, within))
            yield from shown if part.notes.answer != "" else ()
            return
        if isinstance(part, nodes.Rulebook):
            yield from (Text(None, n.reason, remark="no rule") for n in part.marks if n.reason)
            return
        if isinstance(part, nodes.Glyph):
            yield from [Text(None, part.legend, remark="on a board")] if part.legend else ()
            return
        for field, value in vars(part).items():
            if isinstance(value, str) and value and field in _TEXT_FIELDS:
                yield Text(None, value, remark=_REMARKS.get(field, within))
            else:
                yield from _written(value, within)


_REMARKS = {"reason": "reason", "template": "narration"}


def _names(game: ir.Game) -> Iterator[Text]:
    in_play = (game.sites[number] for number in live_sites(game))
    named = [
        *(("zone", each.name) for each in game.zones if not (each.internal or each.part_of)),
        *(("var", each.name) for each in game.variables if not each.internal),
        *(("phase", each.name.removesuffix(".then")) for each in game.phases),
        *((site.kind, site.name) for site in in_play if site.kind == "rule"),
        *(("action", action.name) for phase in game.phases for action in phase.actions),
        *(("option", each.name) for each in game.options),
        *(("check", check.subject) for check in game.checks if check.subject),
        *(key for key in game.labels if key[0] in ("key", "rule")),
    ]
    for kind, name in named:
        texts = game.labels.get((kind, name), [spaced(name)])
        yield from (Text(kind, text, remark=f"{kind} {name}") for text in texts if text)
    for family in _families(game):
        for label in family.labels:
            if texts := value_texts(game, family, label):
                yield Text("value", texts[0], texts[1] if len(texts) > 1 else None, family.name)
            elif not is_coordinate(label):
                yield Text("value", spaced(label), remark=family.name)


def _families(game: ir.Game) -> list[ir.Family]:
    found = [
        game.seats,
        *(each.family for each in game.supplies),
        *(each.type.family for each in game.variables),
        *(index.family for each in (*game.zones, *game.variables) for index in each.indices),
        *(p.type.family for f in game.phases for action in f.actions for p in action.parameters),
        *(each.family for each in walk(play_code(game)) if isinstance(each, ir.Scalar)),
        *(board.family for board in game.boards if board.layout in ("graph", "links")),
        *(table.family for board in game.boards for table in board.attributes.values()),
    ]
    return [each for each in dict.fromkeys(found) if each not in (ir.TRUTH, game.phase_names)]
