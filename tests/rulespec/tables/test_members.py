import pytest

from reports.stories.words import Words
from rulespec import InputError, loads
from tests.support.snippets import Play

SPEC = """
players 2
enum Suit: hearts, spades
pieces Card(points: -9999..9999, suit: Suit, wild: bool = false) from "cards.csv"
phase only:
    for c in Card if c >= cow:
        say "{c.copies} {c} {c.points} {c.suit} {c.wild}"
    end
"""
TABLE = """\
name,copies,points,suit,wild
cow,3,2,hearts,no
big_pig,2,-5,spades,yes
烏鴉與稻草人,4,1200,hearts,
"""
EXPECTED = ["3 cow 2 hearts false", "2 big_pig -5 spades true", "4 烏鴉與稻草人 1200 hearts false"]


def game(folder, data):
    (folder / "cards.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    return loads(SPEC, path=folder / "spec.rules").game()


SAVED = {
    "plain": TABLE,
    "semicolons": "sep=;\r\n" + TABLE.replace(",", ";").replace("\n", "\r\n"),
    "unicode text": TABLE.replace(",", "\t").encode("utf-16"),
    "big5": TABLE.encode("cp950"),
    "upper case": TABLE.upper(),
    "title case": TABLE.replace("_", " ").title(),
    "blank rows": TABLE.replace("\n", "\n,,,,\n\n"),
    "title": "My cards,,,,\nName,Ann,,,\n\n" + TABLE,
    "header again": TABLE.replace("big_pig", "name,copies,points,suit,wild\nbig_pig"),
    "extra columns": "".join(f'x,{row},"a, b\nc"\n' for row in TABLE.splitlines()),
    "quoted": "".join('"' + row.replace(",", '", "') + '"\n' for row in TABLE.splitlines()),
    "decimals": TABLE.replace("1200", "1200.00").replace(",3,", ",3.0,"),
    "other digits": TABLE.replace("-5", "\u2212\uff15"),
    "formula": TABLE.replace("big_pig,2", "big_pig,players"),
    "windows german": TABLE.replace("yes", "WAHR").replace("no\n", "FALSCH\n"),
    "gbk": TABLE.encode("gbk"),
    "scientific": TABLE.replace("1200", "1.2000E+03"),
    "other headings": TABLE.replace("name,copies,points", "Card,No. of copies,Points (VP)"),
    "short headings": TABLE.replace("name,copies,points", "Card name,Qty.,Pts").replace(
        "wild", "Wild?"
    ),
    "chinese headings": TABLE.replace("name,copies", "名称,数量"),
    "lines in an earlier cell": "".join(f'"a\nb",{row}\n' for row in TABLE.splitlines()),
    "tick boxes filled down": TABLE + ",,,,FALSE\n" * 3,
    "amount": TABLE.replace("copies", "Amount"),
    "french headings": TABLE.replace("name,copies", "Nom de la carte,Nombre"),
    "german headings": TABLE.replace("name,copies", "Karte,Anzahl"),
    "full-width commas": TABLE.replace(",", "\uff0c"),
    "circles and crosses": TABLE.replace("yes", "\u25cb").replace("no\n", "\xd7\n"),
    "ticks": TABLE.replace("yes", "TRUE").replace("no\n", "否\n"),
}


@pytest.mark.parametrize("form", SAVED)
def test_each_form_gives_the_same_cards(tmp_path, form):
    assert Play(game(tmp_path, SAVED[form])).take().told()[:3] == EXPECTED


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("-5", "(5)", 3, "`(5)` is not a plain value"),
        ("-5", "2024-01-05", 3, "not a plain value"),
        ("-5", "#N/A", 3, "not a plain value"),
        ("1200", "1.200", 4, "thousands or decimals"),
        ("1200", "1.2E+03", 4, "rounded"),
        ("1200", "1,200,", 4, "more cells than the header"),
        ("1200", "12000", 4, "outside -9999..9999"),
        ("-5", "", 3, "has no `points`"),
        ("cow,3", "cow,", 2, "empty `copies` cell"),
        ("spades", "spade", 3, "nothing called `spade`"),
        ("big_pig", "cow", 3, "declared twice"),
        ("big_pig", "2nd", 3, "cannot be a name"),
        ("yes", '"yes', 3, "never closed"),
        ("wild", "wilds", 1, "no attribute `wilds`"),
        ("suit", "colour", 1, "no `suit` column"),
        ("name", "thing", 1, "no `name` column"),
        ("hearts,\n", "hearts,\nTotal,8,1197,,", 5, "looks like a total"),
        ("hearts,\n", "hearts,\n\nLast edited in May,,,,", 6, "looks like a remark"),
    ],
)
def test_what_could_be_misread_is_refused(tmp_path, old, new, line, cause):
    with pytest.raises(InputError) as raised:
        game(tmp_path, TABLE.replace(old, new))
    (found,) = raised.value.diagnostics
    assert (found.span.file, found.span.line) == (str(tmp_path / "cards.csv"), line)
    assert cause in found.cause


def test_a_row_can_be_marked_as_assumed(tmp_path):
    rows = zip(TABLE.splitlines(), ["assumed", "", "a guess", "no"], strict=True)
    (assumed,) = game(tmp_path, "\n".join(map(",".join, rows))).assumptions
    assert (assumed.subject, assumed.reason) == ("Card (big_pig)", "a guess")


LABELLED = (
    "name,points,suit,Label\ncow,1,hearts,Daisy the Cow\npig,2,spades,\nhen,3,spades,Red Hen\n"
)


def test_a_label_column_words_its_rows_unless_the_spec_does(tmp_path):
    (tmp_path / "cards.csv").write_text(LABELLED)
    found = loads(SPEC + 'labels:\n    value hen "hen" "hens"\n', path=tmp_path / "s.rules").game()
    words, family = Words(found), found.supplies[0].family
    assert [words.value(family, kind) for kind in range(3)] == ["Daisy the Cow", "pig", "hen"]


def test_an_attribute_called_label_stays_an_attribute(tmp_path):
    (tmp_path / "cards.csv").write_text("name,points,suit,label\ncow,1,hearts,7\n")
    spec = SPEC.replace("wild: bool", "label: 0..9, wild: bool")
    assert loads(spec, path=tmp_path / "s.rules").game().labels == {}
