"""From blocks to sentences."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sentencex

from rulespec.rulebooks.blocks import Block, Kind, is_wide

_COMMON_WORDS = {
    "en": "the of and to you your is are with each if it that player",
    "fr": "le la les de du et vous est une un dans si chaque joueur",
    "de": "der die das und du ist eine mit wenn den zu auf spieler",
    "es": "el los las del y una con cada que por jugador",
    "it": "il gli di della che una per ogni con giocatore",
    "nl": "de het een van en je op met als speler",
}
_HAN = re.compile("[\u3400-\u9fff]")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff\x00-\x08\x0e-\x1f\x7f-\x9f]")
_OPENING, _CLOSING = "(\uff08「『《", ")\uff09」』》"


@dataclass(frozen=True)
class Sentence:
    """`line` is where it starts. Those of one paragraph, item or row share a `block`.

    `label` is the number of its list item or heading, and only a PDF has a `page`.
    """

    text: str
    line: int
    kind: Kind = "text"
    block: int = 0
    label: str = ""
    page: int | None = None


def language_of(text: str) -> str:
    """A tag such as `en`, `zh-TW` (any Traditional Chinese) or `zh-CN`; `und` if it is unknown."""
    han = "".join(_HAN.findall(text))
    words = Counter(re.findall(r"[a-zà-ÿ]+", text.lower()))
    if len(re.findall("[\u3041-\u30ff]", text)) > len(han) / 4 + 2:
        return "ja"
    if len(han) > words.total():
        big5, gb = (len(han.encode(codec, "ignore")) for codec in ("big5", "gb2312"))
        return "zh-TW" if big5 >= gb else "zh-CN"
    hits = {lang: sum(words[w] for w in each.split()) for lang, each in _COMMON_WORDS.items()}
    best = max(hits, key=hits.__getitem__)
    if hits[best] > (words.total() + len(han)) / 25:
        return best
    # Labels and lists have no such words.
    return "en" if words and all(map(str.isascii, filter(str.isalpha, text))) else "und"


def sentences_of(blocks: Sequence[Block], lang: str) -> Iterator[Sentence]:
    text = " ".join(line.text for block in blocks for line in block.lines).lower()
    compounds = {word for word in re.findall(r"[\w-]+", text) if "-" in word}
    for index, block in enumerate(blocks):
        text, starts = _joined(block, compounds)
        is_whole = block.kind in ("heading", "row")
        for at, part in [(0, text)] if is_whole else _split(text, lang):
            if any(map(str.isalnum, part)):
                line = block.lines[bisect_right(starts, at + len(part) - len(part.lstrip())) - 1]
                yield Sentence(part.strip(), line.number, block.kind, index, block.label, line.page)


def _joined(block: Block, compounds: set[str]) -> tuple[str, list[int]]:
    """The block as one line, and where each of its lines starts in that."""
    text, starts = "", []
    for line in block.lines:
        part = re.sub("\u00ad\\s*$", "-", unicodedata.normalize("NFC", line.text))
        part = " ".join(_INVISIBLE.sub("", part).split())
        if (head := re.search(r"[^\W\d]+-$", text[-40:])) and (tail := re.match(r"[^\W\d]+", part)):
            if tail[0].islower() and (head[0] + tail[0]).lower() not in compounds:
                text = text[:-1]
        elif text and part and not (is_wide(text[-1]) or is_wide(part[0])):
            text += " "
        starts.append(len(text))
        text += part
    return text, starts


def _split(text: str, lang: str) -> Iterator[tuple[int, str]]:
    """Mends the library's cuts within brackets, and after a name or a cry such as "Stop!"."""
    start = end = depth = 0
    for part in sentencex.segment(lang.partition("-")[0], text):
        end = max(text.find(part, end), end) + len(part)
        depth += sum(map(part.count, _OPENING)) - sum(map(part.count, _CLOSING))
        ending, rest = part.rstrip(), text[end : end + 200].lstrip()
        is_open = depth > 0 and any(sign in rest for sign in _CLOSING)
        is_cry = ending.endswith(("!", "?")) and rest[:1].islower()
        is_quoted = bool(re.search("[\uff01\uff1f!?][」』》”]$", ending))
        is_ordinal = lang == "de" and re.search(r"(?i)\b(?:d[aei]\w+|[aiz]u?m|zur) \d+\.$", ending)
        if not (is_open or is_cry or is_quoted or is_ordinal or rest.startswith((",", "\uff0c"))):
            yield start, text[start:end]
            start, depth = end, 0
    if text[start:].strip():
        yield start, text[start:]
