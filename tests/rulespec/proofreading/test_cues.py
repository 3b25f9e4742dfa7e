# ruff: noqa: RUF001
import pytest

from rulespec import InputError
from rulespec.proofreading.language import codes, language
from rulespec.proofreading.proofreader import read_alone, read_together
from rulespec.proofreading.senses import SENSES
from rulespec.rulebooks.blocks import Line, block
from rulespec.rulebooks.reading import rulebook_of


def book(text, lang):
    return rulebook_of([block("text", [Line(1, text)])], "book", lang)


def kinds(original, translation, langs=("en", "zh-TW")):
    books = book(original, langs[0]), book(translation, langs[1])
    return [each.kind for each in read_together(*books, by_block=True).findings]


# A kind, an original, a faithful translation, and one with that kind of slip.
CASES = [
    ("number", "Draw a card.", "抽一張牌。", "抽兩張牌。"),
    (
        "number",
        "The third player takes 25 coins.",
        "第三位玩家拿二十五枚金幣。",
        "第四位玩家拿二十五枚金幣。",
    ),
    ("number", "Pay 2 coins and draw 3 cards.", "抽三張牌，付兩枚金幣。", "抽兩張牌，付三枚金幣。"),
    ("negation", "You cannot move unless you pay.", "付費才能移動。", "你可以移動並付費。"),
    ("negation", "If you have no cards, pass.", "手牌用完就跳過。", "如果有手牌就跳過。"),
    ("may_must", "You may discard a card.", "玩家得選擇棄一張牌。", "你得棄一張牌。"),
    ("may_must", "You must discard a card.", "棄一張牌。", "可棄一張牌。"),
    ("any_each", "Each opponent draws.", "對手各自抽牌。", "一位對手抽牌。"),
    ("limit", "You cannot hold more than 7 cards.", "手牌上限為七張。", "手牌至少要有七張。"),
    ("limit", "Discard if you have more than 7.", "有八張以上就棄牌。", "有七張以上就棄牌。"),
    ("only", "Only red cards score.", "紅色的牌才計分。", "紅色的牌會計分。"),
    ("before_after", "Discard before you draw.", "棄牌後再抽牌。", "抽牌後再棄牌。"),
    ("to_by", "Reduce the price by 2.", "價格減 2。", "價格減至 2。"),
    ("who", "Your opponent gives you a coin.", "對手給你一枚金幣。", "你給對手一枚金幣。"),
    ("who", "The Guard pays the Thief.", "警衛付給小偷。", "小偷付給警衛。"),
    ("win_lose", "If the deck is empty, you lose.", "牌庫抽完你就輸了。", "牌庫抽完你就贏了。"),
    ("to_by", "Raise your fame by 3.", "聲望提升 3 級。", "將聲望提升至 3。"),
    ("who", "Its owner gives you a coin.", "船主要給你一枚金幣。", "你要給那位船主一枚金幣。"),
    ("who", "You gain a token.", "獲得一枚標記。", "擋路的玩家獲得一枚標記。"),
    (
        "before_after",
        "The dealer shuffles the cards before revealing them.",
        "莊家先把牌洗一洗，然後再翻開。",
        "莊家先把牌翻開，然後再洗一洗。",
    ),
    ("negation", "An attack can be blocked.", "攻擊可以被阻擋。", "攻擊無法被阻擋。"),
    ("opposite", "Lay the card face down.", "把牌蓋著放。", "把牌面朝上放。"),
]


@pytest.mark.parametrize(("kind", "original", "faithful", "slipped"), CASES)
def test_a_slip_is_found_either_way_round_and_a_faithful_line_is_quiet(
    kind, original, faithful, slipped
):
    assert kinds(original, faithful) == []
    assert kinds(original, slipped) == [kind]
    assert kinds(faithful, original, ("zh-TW", "en")) == []
    assert kinds(slipped, original, ("zh-TW", "en")) == [kind]


@pytest.mark.parametrize(
    ("original", "translation"),
    [
        ("With five or six players, use one spy.", "五、六個人玩，放一個間諜就好。"),
        ("They may lie about the card.", "那張牌要說謊也行（友情就是這樣沒的）。"),
        ("Leftover coins carry over.", "沒用完的金幣會保留下來。"),
        ("Afterwards, reset your health to 4.", "之後將生命調回 4。"),
        ("Goals stay hidden until the end.", "目標到結束時才公開。"),
        ("Storage costs $1 a barrel.", "每桶倉儲費 1 元。"),
    ],
)
def test_a_loose_line_is_quiet_either_way_round(original, translation):
    assert kinds(original, translation) == []
    assert kinds(translation, original, ("zh-TW", "en")) == []


def test_a_sentence_past_the_limit_is_refused_at_its_line():
    with pytest.raises(InputError, match=r"book:1.*characters in one sentence"):
        kinds("Draw a card, " * 1000, "抽一張牌。")


def test_simplified_characters_are_slips_only_in_a_traditional_text():
    assert kinds("Then draw two cards.", "然后抽两张牌。", ("en", "zh-CN")) == []
    [found] = read_together(book("Then draw two.", "en"), book("然后抽两張。", "zh-TW")).findings
    assert (found.kind, found.translation_mark.text, found.expected) == (
        "simplified",
        "后两",
        "後兩",
    )
    assert kinds("The queen eats on the table.", "皇后在台面上吃着東西。") == []


@pytest.mark.parametrize(
    ("lang", "unclear", "cue", "clear"),
    [
        ("en", "Lose half your coins.", "half", "Lose half your coins, rounded up."),
        ("zh-TW", "三張以上即得分。", "以上", "三張（含）以上即得分。"),
        ("fr", "Piochez jusqu'à 3 cartes.", "jusqu'à", "Piochez 3 cartes."),
        (
            "de",
            "Wer die meisten hat, siegt.",
            "meisten",
            "Bei Gleichstand siegen die meisten nie, sie teilen.",
        ),
    ],
)
def test_a_sentence_with_two_readings_is_listed_with_its_cue(lang, unclear, cue, clear):
    assert [each.original_mark.text for each in read_alone(book(unclear, lang)).findings] == [cue]
    assert read_alone(book(clear, lang)).findings == ()


@pytest.mark.parametrize("code", codes())
def test_a_language_file_names_only_known_senses(code):
    named = {each.name for each in language(code).cues}
    assert named <= SENSES.keys()
    assert {SENSES[name].kind for name in named} == {each.kind for each in SENSES.values()} - {
        "number"
    }


def test_the_table_of_senses_names_only_its_own():
    assert all(each.excused | each.implied <= SENSES.keys() for each in SENSES.values())
