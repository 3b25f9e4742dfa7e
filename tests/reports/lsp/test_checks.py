"""Verdicts on save, and the processes that reach them."""

import asyncio
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.edited_game import write
from tests.support.editor import COMMAND, ROOT, editing

pytestmark = [pytest.mark.asyncio, pytest.mark.slow]
# Its check takes far longer than any test waits.
LARGE = ROOT / "rulespec/games/burger_boss"


def is_done(lenses):
    return "solvent" in lenses and not any("checking" in each for each in lenses.values())


async def test_each_check_gets_its_verdict_on_save(tmp_path):
    game = write(tmp_path)
    async with editing() as editor:
        await editor.open(game)
        editor.save(game)
        lenses = await editor.lenses_once(game, is_done)
        assert lenses == {"solvent": "✓ proved", '"Market"': "✓ 5 built-in checks proved"}
        assert "never\\_stuck\\: proved with 2 players" in await editor.hover(game, '"Mar|ket"')

        await editor.edit(game, ">= 1 for", ">= 3 for")
        assert (await editor.lenses(game))["solvent"] == "✓ proved before the edit"
        editor.save(game)
        assert (await editor.lenses_once(game, is_done))["solvent"] == "✗ violated"
        (found,) = editor.client.diagnostics[game.as_uri()]
        assert "invariant:solvent is violated" in found.message and "buys king" in found.message

        await editor.open(things := game.parent / "parts/things.rules")
        await editor.edit(things, "= 5", "= 6")
        assert "was, before the edit, violated" in editor.problems(game)[0][1]
        editor.save(game)
        assert "save things.rules to check" in (await editor.lenses(game))['"Market"']
        editor.save(things)
        assert (await editor.lenses_once(game, is_done))["solvent"] == "✓ proved"
        assert editor.problems(game) == []


def running():
    """The parent of each process that has not ended."""
    found = {}
    for each in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, parent, *_ = each.read_text().rpartition(")")[2].split()
            found |= {} if state == "Z" else {int(each.parent.name): int(parent)}
    return found


def below(process):
    children = {each for each, parent in running().items() if parent == process}
    return children.union(*map(below, children))


async def until(is_so):
    async with asyncio.timeout(600):
        while not (found := is_so()):
            await asyncio.sleep(0.1)
    return found


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
async def test_a_newer_save_ends_the_check_and_none_outlives_the_server(tmp_path):
    texts = {each.name: each.read_text("utf-8") for each in LARGE.iterdir() if each.is_file()}
    write(tmp_path, texts | dict.fromkeys(["cases.rules", "details.rules"], ""))
    game = tmp_path / "burger_boss.rules"
    async with editing() as editor:
        server = editor.process.pid
        await editor.open(game)
        editor.save(game)
        first = await until(lambda: len(below(server)) > 1 and below(server))
        await editor.edit(game, "\nplayers ", "\nplayers oops ")
        assert editor.problems(game)[0][0] == "oops"
        await editor.edit(game, "oops ", "")
        editor.save(game)
        await until(lambda: not first & running().keys())
        second = await until(lambda: len(below(server)) > 1 and below(server))
        editor.process.kill()
        await editor.process.wait()
        await until(lambda: not second & running().keys())


async def test_nothing_but_the_protocol_reaches_standard_output(tmp_path):
    noisy = f"""if True:
        import os, sys
        sys.path.insert(0, {str(ROOT)!r})
        import cli
        from rulespec.editing import memory
        quiet = memory.parse
        def parse(*given):
            print("Content-Length: 9\\r\\n\\r\\nnoise", flush=True)
            os.write(1, b"Content-Length: 9\\r\\n\\r\\nnoise")
            return quiet(*given)
        memory.parse = parse
        cli.main(["lsp"])"""
    async with editing([COMMAND[0], "-c", noisy]) as editor:
        await editor.open(game := write(tmp_path))
        assert "zone hand" in await editor.hover(game, "h|and[turn]")
