import pytest

from tests.support.tables import Sitting

SIDES = ["north"] * 6 + ["south"] * 7
STALLS = ", ".join(f"stall_{n}(side={side}, rent={n + 5})" for n, side in enumerate(SIDES, 1))
FAIR = f"""
players 2
enum Side: north, south
enum Stall(side: Side, rent: 0..20): {STALLS}
enum Colour: red, blue
var turn: Player = p1
var taken[Stall]: bool = false
var prize[Stall]: 0..9 = 7, hidden
var purse[Player]: 0..9 = 0
var rested[Player]: bool = false
var debt[Player]: 0..9 = 0
var flags[Player][Colour]: 0..9 = 0
phase hiring by turn:
    action hire(stall: Stall):
        require not taken[stall] else "that stall is taken"
        taken[stall] = true
        goto hiring
    action mark_out(secret colour: Colour, stall: Stall):
        turn = next(turn)
        goto hiring
labels:
    var purse "a player's purse" "{{1}}'s purse"
    var rested "a player has rested" "{{1}} has rested"
    var debt "a debt" "what {{1}} owes"
    var flags "a player's flags" "{{1}}'s {{2}} flags"
    action mark_out "mark a stall" "put the {{colour}} flag on {{stall}}"
"""
FENCES = """
players 1
board Post: 4 by 4 squares
links Fence between Post
var built[Fence]: bool = false
phase building by p1:
    action build(fence: Fence):
        built[fence] = true
        goto building
"""


@pytest.fixture
def fair(tmp_path):
    (spec := tmp_path / "fair.rules").write_text(FAIR)
    return Sitting(spec, agents="human")


def test_a_long_array_has_a_tile_for_each_place_which_can_be_clicked(fair):
    (rack,) = (each for each in fair.screen["kit"]["racks"] if "sites" in each)
    assert [each["group"] for each in rack["sites"]] == ["North"] * 6 + ["South"] * 7
    assert rack["sites"][12]["lines"] == [["rent", "18"]]
    assert not any(each["id"].startswith("prize") for each in fair.screen["table"]["spots"])
    fair.click(rack["columns"][12][1])
    fair.press("Hire (stall 13)")
    assert fair.spot("taken[stall_13]")["text"] == "yes"


def test_a_label_loses_its_owner_only_where_it_begins_with_them(fair):
    spots = [fair.spot(f"{name}[p2]") for name in ("purse", "rested", "debt")]
    assert [each.get("caption") for each in spots] == ["Purse", "Has rested", None]
    assert spots[0]["name"] == "Player 2's purse"
    assert ["Flags", None] in (each["rows"][0] for each in fair.screen["kit"]["racks"])


def test_a_chinese_label_loses_its_owner_too():
    table = Sitting("barnyard-roundup", lang="zh-TW")
    captions = [table.spot(f"{name}[p2]")["caption"] for name in ("hand", "tokens")]
    assert captions == ["手牌", "持有的指示物"]


def test_a_hidden_argument_is_not_put_into_a_label(fair):
    fair.session.play(fair.session.hotseat.moves[-1])
    fair.ask("view", seat=1)
    assert fair.headlines() == ["Player 1: mark a stall (stall 13)"]


def test_links_with_no_picture_are_drawn_and_clicked(tmp_path):
    (spec := tmp_path / "fences.rules").write_text(FENCES)
    table = Sitting(spec)
    (floor,) = table.screen["kit"]["floors"]
    links = [each[-1] for each in floor["plan"][-1]]
    assert table.offer["targets"] == links and len(links) == 24
    table.click(links[-1])
    assert table.screen["table"]["boards"][0]["glyphs"] == [""] * (16 + 23) + ["✓"]


def test_values_that_are_drawn_nowhere_have_buttons_however_many(tmp_path):
    text = FENCES.replace("built[Fence]", "built").replace("built[fence]", "built")
    (spec := tmp_path / "fences.rules").write_text(text)
    table = Sitting(spec)
    assert (table.offer["targets"], len(table.offer["buttons"])) == ([], 24)
