import json
import re
import shutil
from html.parser import HTMLParser
from pathlib import Path

import pytest
from click.testing import CliRunner

from cli import main

MARKET = (Path(__file__).parents[2] / "support" / "market.rules").read_text()
NASTY = "=1+1 </script><img src=x onerror=alert(1)> | **b** [a](b) \x1b[31m"
QUICK = ["--players", "2", "--games", "80"]
LEAKY = """
var boasted: bool = false
board Cell(door: bool = false) from "floor.map"
picture c in Cell:
    "X" means "the stall" if c.x == ordinal(turn)
    "."
"""


def run(*arguments, code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == code, result.output
    return result


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    """With a leak, a board, and markup in every kind of text."""
    text = MARKET.replace("action rest:\n", "action rest:\n        boasted = hand[turn][gem] > 0\n")
    for old in ("Market", "Two coins.", "the shelf", "Just its points", "Play sixteen turns"):
        text = text.replace(f'"{old}"', f'"{NASTY}"')
    text = text.replace("pays the toll.", NASTY).replace("How much is", NASTY)
    path = tmp_path_factory.mktemp("pages") / "market.rules"
    path.write_text(text + LEAKY)
    path.with_name("floor.map").write_text("layer door: D = yes, o = no\no o\no D\n")
    return path


@pytest.fixture(scope="module")
def reports(spec):
    paths = {lang: spec.with_name(f"{lang}.html") for lang in ("en", "zh-TW")}
    for lang, path in paths.items():
        run("report", spec, *QUICK, "--lang", lang, "-o", path, code=1)
    return paths


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found, self.links = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.found.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]


@pytest.mark.slow
def test_a_page_is_self_contained_and_keeps_text_as_text(reports, spec):
    run("faq", spec, *QUICK, "-o", page := spec.with_name("faq.html"))
    for text in (reports["en"].read_text(), page.read_text()):
        tags = Tags(text)
        assert "img" not in tags.found and tags.found.count("script") == 2
        assert all(link.startswith(("#", "data:")) for link in tags.links)
        assert "&lt;/script&gt;&lt;img" in text and "\x1b" not in text


def test_markdown_keeps_text_as_text(spec):
    text = run("faq", spec, *QUICK).stdout
    assert text.count(r"\<img src=x onerror=alert(1)\> \| \*\*b\*\* \[a\](b)") >= 4
    assert "\x1b" not in text and not re.search(r"(?<!\\)[<|\[]", text)


def test_the_terminal_gets_no_escape_codes(spec, monkeypatch):
    monkeypatch.chdir(spec.parent)
    shown = CliRunner().invoke(
        main, ["play", str(spec), "--seed", "1"], input="2\nsave a.json\n", color=True
    )
    for text in (shown.output, run("replay", "a.json").output):
        assert "\x1b" not in text and r"\x1b[31m" in text


def test_a_failed_run_leaves_the_earlier_file_whole(spec, tmp_path, monkeypatch):
    (page := tmp_path / "faq.md").write_text("earlier")
    run("faq", spec, "--with", "nothing_such", "-o", page, code=2)

    def full_disk(path, data):
        with open(path, "wb") as file:
            file.write(data[:10])
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full_disk)
    assert "No space left" in run("faq", spec, *QUICK, "-o", page, code=2).stderr
    assert list(tmp_path.iterdir()) == [page] and page.read_text() == "earlier"


@pytest.mark.parametrize("command", ["faq", "report"])
def test_the_spec_cannot_be_named_as_the_output(spec, command):
    assert "end the name in" in run(command, spec, "-o", spec, code=2).stderr


@pytest.mark.slow
def test_a_page_of_queries_saves_answers_that_can_be_read_back(browser, spec, tmp_path):
    own = shutil.copytree(spec.parent, tmp_path / "own") / spec.name
    run("ambiguities", own, *QUICK, "--budget", 0, "--json", "-o", file := tmp_path / "q.html")
    page = browser.new_context(offline=True).new_page()
    page.goto(file.as_uri())
    query = page.locator(".query").first
    for letter in "AB":
        query.locator(f"input[value={letter}]").check()
    query.locator("textarea").fill(words := '=1, "or" so')
    page.fill("#author", "Ann")
    with page.expect_download() as saving:
        page.click("#save")
    found = json.loads(run("rulings", own, saving.value.path(), "--json").stdout)
    assert [(each["answer"], each["by"]) for each in found["rulings"]] == [(words, "Ann")]
    assert len(found["changes"]) == 1


@pytest.fixture
def visit(browser, reports):
    """Opens a report, and afterwards insists that it raised no error and fetched nothing."""
    context, troubles = browser.new_context(offline=True), []

    def opened(lang="en", width=1200):
        page, address = context.new_page(), reports[lang].as_uri()
        page.set_default_timeout(120_000)
        page.set_viewport_size({"width": width, "height": 800})
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", troubles.append)
        page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url == address or troubles.append(request.url))
        page.goto(address)
        return page

    yield opened
    context.close()
    assert not troubles


def stepper(page, question):
    card = page.locator("article", has=page.locator("h4", has_text=question))
    card.locator("summary").click()
    card.locator(".stepper").wait_for()
    return card.locator(".stepper")


BOARDS = """
players 1
board Cell: 2 by 2 hexes
enum Town: ash, elm, oak
links Road(length: 1..9) between Town:
    ash to elm(length=7), ash to elm(length=8), elm to oak(length=9)
var built[Road]: bool = false
phase building by p1:
    action build(road: Road):
        built[road] = true
        end
picture c in Cell: "."
picture r in Road: "<b" if built[r]
case second "Can the second road be built?":
    play build(ash_elm_2)
    expect built[ash_elm_2]
"""


@pytest.mark.slow
def test_hexes_and_links_are_drawn_where_they_lie(browser, tmp_path):
    (tmp_path / "roads.rules").write_text(BOARDS)
    run("faq", tmp_path / "roads.rules", "--games", 10, "-o", tmp_path / "faq.html")
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto((tmp_path / "faq.html").as_uri())
        example = stepper(page, "Can the second road")

        def middles(selector):
            boxes = (each.bounding_box() for each in example.locator(selector).all())
            return [complex(b["x"] + b["width"] / 2, b["y"] + b["height"] / 2) for b in boxes]

        a1, b1, a2, _ = middles(".hexes .cell")
        assert [abs(a2 - a1), abs(a2 - b1)] == pytest.approx([abs(b1 - a1)] * 2, abs=1)
        assert example.locator(".hexes .axis").all_inner_texts() == ["a", "b", "1", "2"]
        (ash, elm, oak), (one, other, last) = middles(".graph .cell"), middles(".graph .link")
        assert abs(one + other - ash - elm) < 2 < abs(one - other) and abs(2 * last - elm - oak) < 2
        assert example.locator(".sign").all_inner_texts() == ["7", "8", "9"]
        example.get_by_role("button", name="Next").click()
        assert example.locator(".sign.changed").all_inner_texts() == ["<b"]


@pytest.mark.slow
def test_stepping_and_switching_views(visit):
    example = stepper(visit(), "My first sale is the gem")
    hand = example.locator('.spot[data-id="hand[p1]"]')
    assert example.locator(".count").inner_text() == "1 / 2"
    assert hand.locator(".chip").all_inner_texts() == ["gem"]
    assert example.locator(".cell").all_inner_texts() == ["X", ".", "X", "."]
    example.get_by_role("button", name="Player 2").click()
    assert hand.locator(".chip").all_inner_texts() == ["?"]
    example.get_by_role("button", name="Next").click()
    assert example.locator(".headline").inner_text() == "Player 1: sell gem"
    assert (
        example.locator(".chip").all_inner_texts()[-1] == "gem"
        and not hand.locator(".chip").count()
    )
    assert example.locator(".cell").all_inner_texts() == [".", "X", ".", "X"]
    example.press("ArrowLeft")
    assert example.locator(".count").inner_text() == "1 / 2"


@pytest.mark.slow
def test_a_leak_shows_two_plays_side_by_side(visit):
    example = stepper(visit(), "learn something that should be hidden")
    for _ in range(9):
        example.press("ArrowRight")
    left, right = example.locator(".play").all()
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    boasts = {
        each.locator(".spot", has_text="Boasted").locator(".value").inner_text()
        for each in (left, right)
    }
    assert boasts == {"yes", "no"} and left.locator(".apart", has_text="Boasted").count() == 1
    assert "look the same to" in example.locator("xpath=ancestor::article").inner_text()


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "zh-TW"])
def test_every_example_opens_on_a_phone_and_the_page_prints(visit, lang):
    page = visit(lang, width=360)
    page.evaluate(
        "document.querySelectorAll('details.example').forEach((each) => { each.open = true; })"
    )
    page.locator("details.example").last.locator(".stepper").wait_for()
    assert page.locator(".stepper").count() == page.locator("details.example").count() > 4
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("html").get_attribute("lang") == lang and not page.locator("img").count()
    assert page.locator("h1").inner_text().startswith("=1+1 </script>")
    page.emulate_media(media="print")
    assert page.locator(".story").first.is_visible() and not page.locator("nav").is_visible()


@pytest.mark.slow
def test_the_questions_can_be_searched(visit):
    page = visit()
    page.fill("#filter", "RICH gem")
    assert page.locator(".entry:visible h4").all_inner_texts() == [
        "My first sale is the gem. How rich am I?"
    ]


@pytest.mark.slow
def test_the_players_page_is_searched_in_chinese_on_a_phone(browser, tmp_path):
    (tmp_path / "market.rules").write_text(MARKET)
    edits = '[entry.case-pear_sale]\nquestion = "賣出梨子可以得到多少金幣？"'  # noqa: RUF001
    (tmp_path / "market.faq.toml").write_text(edits, "utf-8")
    file = tmp_path / "faq.html"
    run("faq", tmp_path / "market.rules", *QUICK, "--edition", "players", "-o", file)
    with browser.new_context(offline=True, viewport={"width": 360, "height": 800}) as context:
        page = context.new_page()
        page.goto(file.as_uri())
        for query in ("金幣梨子", "梨子可以換多少金幣", "case-pear_sale"):
            page.fill("#filter", query)
            assert page.locator(".entry:visible").get_attribute("id") == "case-pear_sale"
        page.evaluate("location.hash = 'case-gem_sale'")
        page.locator("#case-gem_sale").wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.emulate_media(media="print")
        assert not page.locator("#filter").is_visible()
