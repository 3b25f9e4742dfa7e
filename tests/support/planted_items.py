"""Three examples, each with an overpowered card, a useless action and two cards that are alike."""

from pathlib import Path

_EXAMPLES = Path(__file__).parents[2] / "examples"
STRONG, USELESS = "crown", "dawdle"
TWINS = {
    "deck_builder": ("gold", "bullion"),
    "love_letter": ("handmaid", "maid"),
    "sushi_go": ("squid", "octopus"),
}
# Each text is put before the line that begins so.
_ADDED = {
    "deck_builder": {
        "    30 gold": "    10 crown(cost=3, coins=3, points=3)\n    30 bullion(cost=6, coins=3)",
        "    action play_treasures": "    action dawdle: clean_up",
    },
    "love_letter": {
        "    2 prince(": """\
    2 maid(value=4):
        rule play: shielded[turn] = true
    2 crown(value=4):
        rule play:
            for p in Player if p != turn and not out[p]: knock_out(p)""",
        "    action play(": """\
    action dawdle:
        knock_out(turn)
        if size(deck) == 0 or count(not out[p] for p in Player) == 1:
            end
        turn = first(p for p in Player after turn if not out[p])
        goto drawing""",
    },
    "sushi_go": {
        "    10 pudding": "    5 octopus(nigiri=3), 8 crown",
        "    then:": "    action dawdle(card in hand[p]): move card from hand[p] to discard",
        "        let rank": "        points[p] += 12 * plate[p][crown]",
    },
}


def planted(name: str) -> str:
    lines = []
    for line in (_EXAMPLES / f"{name}.rules").read_text("utf-8").splitlines():
        lines += (text for start, text in _ADDED[name].items() if line.startswith(start))
        lines += [line] * (not line.startswith("include"))
    # Sushi Go's last lines bound the points by its own cards.
    return "\n".join(lines).partition("# No card scores")[0] + "\n"
