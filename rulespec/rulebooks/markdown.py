"""The blocks of a Markdown file."""

import re
from collections.abc import Iterator
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.token import Token

from rulespec.rulebooks.blocks import Block, Line, block, row, unwrap

_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n)(?:.+\n)*?---\n")
_TAG = re.compile(r"<!--.*?(?:-->|\Z)|</?[a-zA-Z][^<>]*>", re.DOTALL)


def blocks(text: str) -> Iterator[Block]:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
    tokens = parser.parse(_FRONT_MATTER.sub(_blanked, text))
    label: str | None = None
    cells: list[str] = []
    first = 1
    for at, token in enumerate(tokens):
        first = token.map[0] + 1 if token.map else first
        match token.type, tokens[at - 1].type:
            case "list_item_open", _:
                label = token.info
            case "inline", "th_open" | "td_open":
                cells.append(_plain(token))
            case "tr_close", _:
                yield row(cells, first)
                cells = []
            case "inline", "heading_open":
                yield block("heading", _numbered(_plain(token), first))
            case "inline", _:
                lines = _numbered(_plain(token), first)
                is_bold = bool(re.fullmatch(r"(\*\*|__)[^*_\n]+\1", token.content))
                for found in unwrap(lines, find_headings=is_bold and label is None):
                    yield found if label is None else replace(found, kind="item", label=label)
                    label = None
            case "fence", _:
                yield from unwrap(_numbered(token.content, first + 1), find_headings=False)
            case "html_block", _:
                yield from unwrap(_numbered(_TAG.sub(_blanked, token.content), first))


def _blanked(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n") or " "


def _numbered(text: str, first: int) -> list[Line]:
    return [Line(number, line) for number, line in enumerate(text.split("\n"), first)]


def _plain(inline: Token) -> str:
    parts, is_struck = [], False
    for child in inline.children or ():
        if child.type in ("s_open", "s_close"):
            is_struck = child.type == "s_open"
        elif child.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif child.type in ("text", "code_inline") and not is_struck:
            # CommonMark leaves these in beside Chinese punctuation.
            parts.append(child.content.replace("**", ""))
        elif child.type == "html_inline" and child.content.startswith("<br"):
            parts.append(" ")
    return "".join(parts)
