"""Every feature, through the protocol. One server does for all."""

import pytest
import pytest_asyncio
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.support.edited_game import FILES, write
from tests.support.editor import editing

pytestmark = pytest.mark.asyncio(loop_scope="module")
TINY = 'players 2\nvar 分數: 0..9 = 0\nphase only:\n\tsay "🎲🎲 {分數}"\n\tend\n'


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def session():
    async with editing(checkOnSave=False) as editor:
        yield editor
    assert editor.process.returncode == 0


@pytest_asyncio.fixture(loop_scope="module")
async def editor(session):
    yield session
    for uri in [*session.texts]:
        session.close(uri)


@pytest.fixture
def game(tmp_path):
    return write(tmp_path / "my games 遊戲")


async def test_an_error_comes_and_goes_as_it_is_typed(editor, game):
    await editor.open(game)
    assert [*editor.client.diagnostics[game.as_uri()]] == []
    await editor.edit(game, "pay(turn, card.cost)", "pay(turn, card.cots)")
    (found,) = editor.client.diagnostics[game.as_uri()]
    assert editor.under(game, found.range) == "cots" and "did you mean `cost`?" in found.message
    assert (found.severity, found.code) == (types.DiagnosticSeverity.Error, "unknown-name")
    await editor.edit(game, "card.cots", "card.cost")
    assert editor.problems(game) == []


async def test_only_the_last_of_many_keystrokes_counts(editor, game):
    await editor.open(game)
    for count in range(8):
        editor.type(game, "= left" + "x" * count, "= left" + "x" * (count + 1))
    await editor.settle(game)
    assert [word for word, _ in editor.problems(game)] == ["leftxxxxxxxx"]


async def test_a_warning_and_a_mistake_in_a_variant_or_a_case_are_found(editor, game):
    await editor.open(game)
    await editor.edit(game, "goal + 1", "gaol + 1")
    await editor.edit(game, "labels:", "var spare: bool = false\nlabels:")
    assert [word for word, _ in editor.problems(game)] == ["gaol", "spare"]
    assert "found with --with dear" in editor.client.diagnostics[game.as_uri()][0].message
    await editor.edit(game, "action buy(card in", "action take(card in")
    await editor.edit(game, "action buy ", "action take ")
    assert editor.problems(game.parent / "cases.rules") == [("buy", "there is no action `buy`")]


async def test_an_included_file_finds_its_spec_and_closing_it_drops_its_edits(editor, game):
    things, cases = game.parent / "parts/things.rules", game.parent / "cases.rules"
    await editor.open(cases)
    await editor.open(things)
    assert editor.problems(things) == editor.problems(cases) == []
    await editor.edit(things, "var turn", "var tern")
    assert ("turn", "there is nothing called `turn` here") in editor.problems(game)
    editor.close(things)
    await editor.settle(cases)
    assert editor.problems(game) == editor.problems(things) == []


async def test_a_mistake_in_a_table_goes_to_the_table(editor, game):
    table = game.parent / "parts/cards.csv"
    await editor.open(table)
    await editor.edit(table, "black", "blue")
    assert [word for word, _ in editor.problems(table)] == ["blue"]
    editor.save(table)
    editor.close(table)
    await editor.open(game)
    assert [word for word, _ in editor.problems(table)] == ["blue"]
    table.write_text(FILES["parts/cards.csv"])
    changes = [types.FileEvent(table.as_uri(), types.FileChangeType.Changed)]
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams(changes))
    await editor.settle(game)
    assert editor.problems(table) == []


async def test_closing_the_last_file_clears_what_was_shown(editor, game):
    await editor.open(game, FILES["market.rules"].replace("action buy(", "action take("))
    assert editor.problems(game)
    editor.close(game)
    await editor.settle(game)
    assert editor.problems(game) == []


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
async def test_places_count_utf_16_units_in_an_untitled_buffer(editor, start, line_break):
    file = "untitled:Untitled-1"
    text = 'game "e\u0301🎲\x0c" oops\n' + TINY.replace("{分數}", "e\u0301 {分數} {分}")
    await editor.open(file, start + text.replace("\n", line_break))
    assert [word for word, _ in editor.problems(file)] == ["oops", "分"]
    (found,) = await editor.definition(file, "{分|數}")
    assert (found.uri, editor.under(file, found.range)) == (file, "分數")


async def test_a_change_to_a_range_is_applied(editor):
    await editor.open(file := "untitled:Untitled-2", TINY)
    place = editor.at(file, "{分|數}")["position"]
    editor.send(file, types.TextDocumentContentChangePartial(types.Range(place, place), "x"))
    await editor.settle(file)
    assert editor.problems(file)[0][1] == "there is nothing called `分x數` here"


async def test_hover_gives_the_type_who_sees_it_and_the_sentence(editor, game):
    await editor.open(game)
    zone = await editor.hover(game, "to h|and[turn]")
    assert "zone hand[Player]: bag of Card, private" in zone and "only its owner sees it" in zone
    assert "> Paying costs coins.\n>\n> — book.md, Buying" in await editor.hover(game, "p|ay(turn")
    assert "Type: `Card`" in await editor.hover(game, "move c|ard")
    assert "Type: `bool`" in await editor.hover(game, "not r|ich")
    assert "Changed by `dear`" in await editor.hover(game, "> g|oal")
    assert r"“\*gold\*”" in await editor.hover(game, "{c|oins[p]}")
    assert "1 ace(cost=1, suit=Red, points=2)" in await editor.hover(game, "value a|ce")
    assert "`move 2 of ace from A to B`" in await editor.hover(game, "mo|ve card")
    assert await editor.hover(game, "too |rich") is None


async def test_definitions_and_references_cross_files(editor, game):
    await editor.open(game)
    table, things = game.parent / "parts/cards.csv", game.parent / "parts/things.rules"
    (ace,) = await editor.definition(game, "value a|ce")
    assert (ace.uri, editor.under(table, ace.range)) == (table.as_uri(), "ace")
    (included,) = await editor.definition(game, '"parts/th|ings.rules"')
    assert included.uri == things.as_uri()
    found = await editor.references(game, "== r|ed")
    assert [each.uri for each in found] == [each.as_uri() for each in (game, table, things)]
    assert len(await editor.references(game, "== r|ed", declared=False)) == 2
    asked = types.DocumentHighlightParams(**editor.at(game, "let l|eft"))
    lit = await editor.client.text_document_document_highlight_async(asked)
    assert [editor.under(game, each.range) for each in lit] == ["left"] * 3


async def test_rename_reaches_includes_tables_labels_and_placeholders(editor, game):
    await editor.open(game)
    asked = types.PrepareRenameParams(**editor.at(game, "= c|oins[p] > goal"))
    assert (
        editor.under(game, await editor.client.text_document_prepare_rename_async(asked)) == "coins"
    )
    texts = await editor.renamed(game, "= c|oins[p] > goal", "金幣")
    for name in ("market.rules", "parts/things.rules", "cases.rules"):
        expected = FILES[name].replace("coins[", "金幣[").replace("var coins ", "var 金幣 ")
        assert texts.pop(name.split("/")[-1]) == expected
    assert not texts
    assert '"buys {ware}"' in (await editor.renamed(game, "move c|ard", "ware"))["market.rules"]
    assert "ace,1,pink," in (await editor.renamed(game, "== r|ed", "pink"))["cards.csv"]


@pytest.mark.parametrize(
    ("place", "name", "why"),
    [
        ("== r|ed", "black", "`black` is declared twice"),
        ("== r|ed", "dark red", "cannot be a name"),
        ("= ne|xt(turn)", "after", "only a name that the spec declares"),
    ],
)
async def test_rename_says_why_it_refuses(editor, game, place, name, why):
    await editor.open(game)
    with pytest.raises(JsonRpcException, match=why):
        await editor.renamed(game, place, name)


async def test_rename_names_the_files_that_it_leaves(editor, game):
    (game.parent / "study.toml").write_text("set = { goal = 3 }")
    await editor.open(game)
    await editor.renamed(game, "> g|oal", "target")
    assert "study.toml" in editor.client.messages[-1].message


async def test_all_goes_on_working_in_a_half_typed_file(editor, game):
    await editor.open(
        game, FILES["market.rules"].replace("pay(turn, card.cost)", "pay(turn, card.c")
    )
    assert editor.problems(game) == [("(", "this `(` is never closed")]
    offers = await editor.completions(game, "turn, card.c|")
    assert [each.label for each in offers] == ["cost", "suit", "points"]
    assert (offers[0].detail, editor.under(game, offers[0].text_edit.range)) == (
        "attribute 1..3",
        "c",
    )
    assert "Type: `Card`" in await editor.hover(game, "move c|ard")
    assert "rule pay" in await editor.hover(game, "p|ay(turn")
    assert len(await editor.references(game, "> g|oal")) == 4
    with pytest.raises(JsonRpcException, match="mend that first"):
        await editor.renamed(game, "> g|oal", "target")


async def test_the_outline_nests_and_outlives_a_mistake(editor, game):
    await editor.open(game, FILES["market.rules"].replace("turn = next(turn)", "turn = next("))
    asked = types.DocumentSymbolParams(editor.id(game))
    found = await editor.client.text_document_document_symbol_async(asked)
    names = ["Market", "players", "en", "rich", "pay", "buying", "solvent", "dear", "labels"]
    assert [each.name for each in found] == names
    (action,) = found[5].children
    assert (action.name, action.range.start.line, action.range.end.line) == ("buy", 15, 20)
    assert editor.under(game, action.selection_range) == "buy"


async def test_a_case_has_its_result_beside_it_before_it_is_saved(editor, game):
    await editor.open(cases := game.parent / "cases.rules")
    assert await editor.lenses_once(cases, bool) == {"cheap": "✓ proved"}
    whole = types.Range(types.Position(0, 0), types.Position(9, 0))
    asked = types.InlayHintParams(editor.id(cases), whole)
    (hint,) = await editor.client.text_document_inlay_hint_async(asked)
    assert (hint.label, hint.position) == ("✓ proved", editor.at(cases, 'cost?":|')["position"])
    editor.type(cases, "== 4", "== 3")
    assert (await editor.lenses(cases))["cheap"] != "✓ proved"
    await editor.lenses_once(cases, lambda found: found == {"cheap": "✗ violated"})
    ((line, message),) = editor.problems(cases)
    assert line == "expect coins[p1] == 3" and "case:cheap is violated" in message
