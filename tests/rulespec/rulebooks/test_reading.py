from pathlib import Path

import docx
import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from rulespec import InputError
from rulespec.rulebooks.reading import read_rulebook


def read(path: Path, text: str | None = None, encoding: str = "utf-8") -> list[tuple]:
    if text is not None:
        path.write_bytes(text.encode(encoding))
    return [(each.line, each.kind, each.text) for each in read_rulebook(path).sentences]


def write_pdf(path: Path, pages: list[list[str]]) -> Path:
    with rc_context({"pdf.fonttype": 42}), PdfPages(path) as file:
        for lines in pages:
            figure = Figure()
            for at, line in enumerate(lines):
                figure.text(0.05, 0.9 - at / 20, line)
            file.savefig(figure)
    return path


def test_markdown_gives_sentences_with_the_lines_where_they_start(tmp_path):
    text = (
        "---\ntitle: Moles\n---\n# Moles\n\nDeal **three** cards to each of the players, and\n"
        "put the [rest](x.md) aside. Stop! is a card (e.g. a\nred one).\n\n"
        "1. Draw.\n   - Pay 2.\n\n| Worms | Points |\n|---|---|\n| 2 | 5 |\n<!-- a note -->\n"
    )
    assert read(tmp_path / "a.md", text) == [
        (4, "heading", "Moles"),
        (6, "text", "Deal three cards to each of the players, and put the rest aside."),
        (7, "text", "Stop! is a card (e.g. a red one)."),
        (10, "item", "Draw."),
        (11, "item", "Pay 2."),
        (13, "row", "Worms | Points"),
        (15, "row", "2 | 5"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "big5"])
def test_wrapped_chinese_text_is_joined_without_spaces(tmp_path, encoding):
    text = "遊戲設置\r\n每位玩家拿取三張卡牌並且將其餘的卡牌放\r\n"
    text += "在桌面中央。喊「停\uff01」的玩家獲勝。\r\n"
    assert read(tmp_path / "a.txt", text, encoding) == [
        (1, "heading", "遊戲設置"),
        (2, "text", "每位玩家拿取三張卡牌並且將其餘的卡牌放在桌面中央。"),
        (3, "text", "喊「停\uff01」的玩家獲勝。"),
    ]
    assert read_rulebook(tmp_path / "a.txt").lang == "zh-TW"


def test_a_document_gives_headings_items_and_rows(tmp_path):
    document = docx.Document()
    document.add_heading("Set-up", 1)
    document.add_paragraph("Shuffle the deck. Deal 3 cards.")
    document.add_paragraph("Take a coin", "List Bullet")
    left, right = document.add_table(1, 2).rows[0].cells
    left.text, right.text = "2 players", "5 coins"
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx") == [
        (1, "heading", "Set-up"),
        (2, "text", "Shuffle the deck."),
        (2, "text", "Deal 3 cards."),
        (3, "item", "Take a coin"),
        (4, "row", "2 players | 5 coins"),
    ]


def test_a_pdf_loses_its_running_heads_and_line_end_hyphens(tmp_path):
    first = ["Moles: the rules", "Set-up", "Lay a face-up card in front of each of the play-"]
    first += [
        "ers, and then put one more of the cards face-",
        "up on the table, where all of the others",
    ]
    pages = [[*first, "1"], ["Moles: the rules", "can see it.", "Page 2"]]
    found = read_rulebook(write_pdf(tmp_path / "a.pdf", pages)).sentences
    assert [(each.page, each.text) for each in found] == [
        (1, "Set-up"),
        (
            1,
            "Lay a face-up card in front of each of the players, and then put one more of the cards"
            " face-up on the table, where all of the others can see it.",
        ),
    ]


def test_a_scan_is_refused_plainly(tmp_path):
    with pytest.raises(InputError, match="pages are pictures"):
        read_rulebook(write_pdf(tmp_path / "a.pdf", [[], ["2"]]))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.4 x", "damaged"),
        (b"PK\x03\x04 x", "no .docx"),
        (b"\n \n", "no text"),
        (b"word " * 150_000, "too many characters"),
    ],
    ids=["pdf", "docx", "empty", "long"],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, data, cause):
    (tmp_path / "a").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_rulebook(tmp_path / "a")
