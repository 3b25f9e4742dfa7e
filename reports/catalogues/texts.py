"""The texts that a translator is given: a game's, and our own."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import is_dataclass
from typing import NamedTuple

from jinja2 import Environment
from jinja2 import nodes as jinja

from reports.languages import contexts
from reports.languages.translator import CREDITS, LOCALES
from reports.stories.attributes import attribute_name, piece_attributes
from reports.stories.reveals import revealed_names
from reports.stories.words import spaced, value_names, value_patterns
from rulespec import InputError, Spec, ir
from rulespec.diagnostics import Span
from rulespec.doubts import questions
from rulespec.ir.analysis import live_sites, play_code, walk
from rulespec.provenance import Notes
from rulespec.syntax import nodes
from variants.faqs.edits import Edits, read_edits
from variants.faqs.raised.game.winners import score_name

_TEXT_FIELDS = ("text", "question", "reason", "template")
_NOTE_FIELDS = ("source", "place", "wording", "answer", "assumed", "situation")


class Text(NamedTuple):
    """`many` is a plural form, and `remark` tells the translator what the text is.

    A text with blanks for numbers comes once for each `member`, whose `blanks` fill it in.
    """

    context: str | None
    text: str
    many: str | None = None
    remark: str = ""
    member: "Text | None" = None
    blanks: tuple[tuple[str, str], ...] = ()


_CREDIT = Text(None, CREDITS, remark="a sentence for the foot of the page: who translated it")


def own_texts() -> Iterator[Text]:
    """Those of rulespec itself, from its source, in alphabetical order."""
    yield _CREDIT
    found = [Text(None, each) for each in questions.texts()]
    for name, texts in _calls():
        if name == "used" and len(texts) > 1:
            found.append(Text(texts[0], texts[1]))
        elif texts and name in ("tr", "plural"):
            found.append(Text(None, texts[0], texts[1] if len(texts) > 1 else None))
    yield from sorted(found, key=lambda each: (each.text.casefold(), each.text, each.context or ""))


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
    yield _CREDIT
    for game in games:
        yield from _names(game)
        yield from _printed(spec, game)
        yield from (Text(None, each, remark="revealed") for each in revealed_names(game))
        unlabelled = (
            k for n, k in enumerate(game.ranking, 1) if ("key", str(n)) not in game.labels
        )
        yield from (Text(None, spaced(n), remark="score") for n in map(score_name, unlabelled) if n)
        yield from (Text(None, each.reason, remark="assumed") for each in game.assumptions)
    asked = {each.name: each.question for game in games for each in game.ambiguities}
    for declared in spec.declarations:
        is_ruling = isinstance(declared, nodes.Ruling)
        owner = _Question(declared.name, asked.get(declared.name, "")) if is_ruling else None
        yield from _written(declared, getattr(declared, "keyword", ""), owner)
    yield from _edited(read_edits(spec))


def _edited(edits: Edits) -> Iterator[Text]:
    if edits.introduction:
        yield Text(None, edits.introduction, remark="introduction to the FAQ")
    yield from (Text(None, each.title, remark="topic of the FAQ") for each in edits.groups)
    for name, edit in edits.entries.items():
        if edit.question and not edit.hide:
            yield Text(None, edit.question, remark=f"question of {name}")
        if edit.answer and not edit.hide:
            remark = f"answers: {edit.question or name}"
            yield Text(contexts.of_answer(name), edit.answer, remark=remark)


class _Question(NamedTuple):
    name: str
    text: str


def _written(part: object, within: str, owner: _Question | None = None) -> Iterator[Text]:
    """`owner` is what `part` answers, if it is a reading or has an `answer`."""
    if isinstance(part, Notes):
        yield from _noted(part, owner)
    elif isinstance(part, tuple | list):
        yield from (text for each in part for text in _written(each, within, owner))
    elif isinstance(part, nodes.Case):
        # With an empty answer it is a test, which readers never see.
        if part.notes.answer != "":
            yield Text(None, part.question, remark="case")
            yield from _noted(part.notes, _Question(part.name, part.question))
    elif isinstance(part, nodes.Rulebook):
        yield from (Text(None, n.reason, remark="no rule") for n in part.marks if n.reason)
    elif isinstance(part, nodes.Glyph):
        yield from [Text(None, part.legend, remark="on a board")] if part.legend else ()
    elif isinstance(part, nodes.Reading) and owner:
        context = contexts.of_reading(owner.name, part.name)
        yield from [Text(context, part.text, remark=f"answers: {owner.text}")] if part.text else ()
        yield from _noted(part.notes, owner)
    elif is_dataclass(part) and not isinstance(part, Span):
        fields = vars(part)
        is_edge = fields.get("keyword") == "edge"
        if question := fields.get("text" if is_edge else "question"):
            owner = _Question(fields["name"], question)
        for field, value in fields.items():
            if isinstance(value, str) and value and field in _TEXT_FIELDS:
                yield Text(None, value, remark=_REMARKS.get(field, within))
            else:
                yield from _written(value, within, owner)


def _noted(notes: Notes, owner: _Question | None) -> Iterator[Text]:
    for field in _NOTE_FIELDS:
        if not (text := getattr(notes, field)):
            continue
        if field == "answer" and (owner or notes.situation):
            question = owner.text if owner else f"What if {notes.situation}?"
            context = contexts.of_answer(owner.name if owner else None, notes.situation)
            yield Text(context, text, remark=f"answers: {question}")
        else:
            yield Text(None, text, remark=_REMARKS.get(field, field))


_REMARKS = {
    "reason": "reason",
    "template": "narration",
    "situation": "situation: it completes “What if …?”",
}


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
        yield from _values(game, family)


def _printed(spec: Spec, game: ir.Game) -> Iterator[Text]:
    for name, tables in piece_attributes(spec, game.configuration).items():
        for table in tables:
            yield Text("attribute", attribute_name(table), remark=f"printed on a {name}")
            yield from _values(game, table.family) if table.family != ir.TRUTH else ()


def _values(game: ir.Game, family: ir.Family) -> Iterator[Text]:
    context, patterns = contexts.of_value(family.name), value_patterns(game, family)
    for label, (name, *many) in value_names(game, family).items():
        text = Text(context, name, many[0] if many else None, family.name)
        if pattern := patterns.get(label):
            one, *more = pattern.texts
            member = text._replace(blanks=tuple(pattern.blanks.items()))
            remark = f"{family.name}: one text for all that differ only in what is in braces"
            yield Text(context, one, more[0] if more else None, remark, member)
        else:
            yield text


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
