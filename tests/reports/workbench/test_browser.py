import json
from contextlib import ExitStack
from random import Random

import pytest

from engines.play import replays
from rulespec import Configuration, loads
from tests.support.tables import RACE, Sitting, example, served

pytestmark = pytest.mark.slow

NASTY = "</h1><img src=x onerror=alert(1)>"
# Each click costs a browser much, so these seeds are those of short games.
SHORT = {
    "barnyard-roundup": 2,
    "burger-boss": 0,
    "castle-nightingale": 2,
    "cheaty-mages": 0,
    "ninja-taisen": 3,
    "connect_four": 0,
    "hanabi": 0,
    "love_letter": 0,
}


class Visit:
    """Each act waits until the page has had its answers."""

    def __init__(self, page, sitting):
        self.page, self.session = page, sitting.session

    def settle(self):
        self.page.wait_for_selector("body[aria-busy=false]")

    def click(self, selector):
        self.page.locator(selector).first.click()
        self.settle()

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()
        self.settle()

    def key(self, key):
        self.page.keyboard.press(key)
        self.settle()

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()

    def next(self):
        return self.page.get_attribute("#play", "data-next")


@pytest.fixture
def visit(browser):
    """Afterwards it insists that the page raised no error, and fetched only from its server."""
    troubles = []
    with ExitStack() as stack:

        def opened(game, *arguments, width=1280, **flags):
            sitting = Sitting(game, *arguments, **flags)
            address = stack.enter_context(served(sitting.commands))
            size = {"width": width, "height": 800}
            page = stack.enter_context(browser.new_page(viewport=size, reduced_motion="reduce"))
            page.set_default_timeout(120_000)
            page.on("console", lambda message: troubles.append(message.text))
            page.on("pageerror", troubles.append)
            page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
            page.on("request", lambda n: address in n.url or troubles.append(n.url))
            page.goto(address)
            (made := Visit(page, sitting)).settle()
            return made

        yield opened
        assert not troubles


@pytest.mark.parametrize("name", SHORT)
def test_a_game_is_played_to_its_end_by_clicking(visit, name):
    table, luck = visit(example(name), seed=SHORT[name]), Random(0)
    listed = "(all) => all.map((each) => each.dataset.id ?? each.dataset.pick)"
    while table.next() != "over":
        found = table.page.locator(".target, #buttons button").evaluate_all(listed)
        picks = sorted(set(found))
        pick = luck.choice([each for each in picks if each[0] != "#"] or picks)
        table.click(f'.target[data-id="{pick}"], #buttons [data-pick="{pick}"]')
    assert table.text("#status").startswith("The game ends")
    winners = table.session.hotseat.engine.winners(table.session.hotseat.state)
    assert table.page.locator(".tag.winner").count() == len(winners)


def test_keys_alone_play_a_move_and_take_it_back(visit):
    table = visit(example("hex"), Configuration(options={"size": 3}), agents="human")
    while not table.page.locator(".target:focus").count():
        table.key("Tab")
    for key in ("ArrowRight", "ArrowRight", "Enter", "ArrowDown", " "):
        table.key(key)
    assert table.page.get_by_role("img", name="c1, Player 1").count() == 1
    assert table.page.locator(".cell .piece").count() == 2
    table.key("u")
    assert table.page.locator("#felt").get_by_role("button", name="b2").count() == 1
    assert table.page.locator(".cell .piece").count() == 1
    table.click('[data-id="Cell=2"]')
    assert table.text("#refusal") == "You cannot place (c1): that cell is taken."


def test_the_cover_leaves_no_card_in_the_page(visit):
    table = visit(example("hanabi"), agents="human")
    table.click(".chip.target")
    table.press("Hide my view")
    assert not table.page.locator(".chip, #story li, #buttons button").count()
    table.press("Show the view of Player 2")
    assert table.page.locator('[data-id="hand[p2]"] .unseen.target').count() == 5
    assert not table.page.locator('[data-id="hand[p1]"] .unseen').count()


def test_luck_branches_hints_and_settings(visit, race):
    table = visit(race)
    table.press("Change the luck")
    table.page.select_option("#events select", "6" if table.text(".die") != "6" else "5")
    table.press("Apply")
    assert table.text(".die") in "56"
    table.press("Hint")
    table.click("#suggestion button")
    assert "Player 1: run" in table.text("#story")
    table.click("#branches summary")
    table.click("#branches button")
    assert "Player 1: run" not in table.text("#story")
    table.press("Players and rules")
    table.page.get_by_label("A sprint").check()
    table.page.get_by_label("May one pass the goal?").select_option("never")
    table.press("Apply")
    assert table.text("#rules") == "--with sprint --read overshoot=never"


def test_a_play_is_saved_and_opened_again(visit, race, tmp_path):
    race.write_text(RACE + "var secret: bool = false, hidden\n")
    table = visit(race)
    table.click("#buttons button")
    state = table.session.hotseat.state
    table.press("Save the play")
    assert not table.page.is_visible("#save-replay")
    table.press("See everything")
    with table.page.expect_download() as saving:
        table.press("Save as a replay")
    saving.value.save_as(file := tmp_path / "saved.json")
    assert replays.replay(json.loads(file.read_text())).plays[0][-1].after == state
    table.press("Write as a case")
    assert (
        loads(race.read_text() + table.page.input_value("textarea")).cases()[-1].name == "played_1"
    )
    table.key("Escape")
    table.press("Open a play")
    table.press("Nearly there")
    assert table.text('[data-id="at[p1]"] .value') == "11"
    table.press("Open a play")
    table.page.set_input_files("#upload", file)
    table.page.wait_for_selector("#notes >> text=saved.json")
    assert table.session.hotseat.state == state


def test_the_page_follows_the_spec_and_keeps_its_text_as_text(visit, race):
    table = visit(race)
    race.write_text(RACE + f'{NASTY} "\n')
    table.page.wait_for_selector("#problem")
    assert NASTY in table.text("#problem") and table.page.is_visible(".table")
    labels = f'labels:\n    var die "{NASTY}"\n    action run "{NASTY}"\n    value p1 "{NASTY}"\n'
    texts = ('"Race"', '"A sprint"', '"Nearly there"', '"the die shows less"', '"It must be hit"')
    text = RACE + labels
    for each in texts:
        text = text.replace(each, f'"{NASTY}"')
    race.write_text(text)
    table.page.wait_for_selector("#problem", state="hidden")
    table.click("#buttons button")
    for dialog in ("Players and rules", "Open a play"):
        table.press(dialog)
        assert NASTY in table.text("dialog[open]")
        table.key("Escape")
    assert table.text("h1") == NASTY and NASTY in table.text("#story")
    assert not table.page.locator("img").count()


def test_chinese_fits_a_phone(visit):
    table = visit("cheaty-mages", width=360)
    with table.page.expect_navigation():
        table.page.select_option("#language", "zh-TW")
    table.settle()
    table.press("玩家與規則")
    assert table.page.get_attribute("html", "lang") == "zh-TW"
    assert "玩家" in table.text("#status") and "魔力" in table.text(".near")
    assert table.page.evaluate("document.documentElement.scrollWidth") <= 360
