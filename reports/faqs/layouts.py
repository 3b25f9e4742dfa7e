"""A document of headed entries in plain text, which Markdown, HTML and DOCX each set out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reports.languages.translator import Translator, fill
from reports.output.escaping import markdown


class Block(NamedTuple):
    """`facts` are labelled lines. `setting` and `story` are an example, and `note` small print."""

    id: str
    heading: str
    paragraphs: Sequence[str] = ()
    facts: Sequence[tuple[str, str]] = ()
    setting: str = ""
    story: Sequence[str] = ()
    note: str = ""


class Section(NamedTuple):
    """One with no title stands at the head of the document."""

    title: str
    lead: str = ""
    bullets: Sequence[str] = ()
    blocks: Sequence[Block] = ()


class Document(NamedTuple):
    tr: Translator
    title: str
    sections: Sequence[Section]

    def around_label(self, text: str) -> tuple[str, str]:
        """What stands before and after a label, such as its colon and then `text`."""
        form = self.tr("{name}: {text}", name="{name}", text="{text}")
        before, _, after = form.partition("{name}")
        return fill(before, {"text": text}), fill(after, {"text": text})


def as_markdown(document: Document) -> str:
    parts = [f"# {markdown(document.title)}"]
    for each in document.sections:
        parts += [each.title and f"## {markdown(each.title)}", markdown(each.lead)]
        parts.append("\n".join(f"- {markdown(line)}" for line in each.bullets))
        parts += [part for block in each.blocks for part in _block(document, block)]
    return "\n\n".join(filter(None, [*parts, markdown(document.tr.credit)]))


def _block(document: Document, block: Block) -> Iterator[str]:
    def fact(label: str, text: str) -> str:
        form = markdown(document.tr("{name}: {text}", name="{name}", text="{text}"))
        return "- " + fill(form, {"name": f"**{markdown(label)}**", "text": markdown(text)})

    yield f"### {markdown(block.heading)}"
    yield from map(markdown, block.paragraphs)
    lines = [fact(*each) for each in block.facts]
    if block.setting:
        lines.append(fact(document.tr("Example"), block.setting))
        lines += [f"  {n}. {markdown(line)}" for n, line in enumerate(block.story, start=1)]
    yield "\n".join(lines)
    yield block.note and f"*{markdown(block.note)}*"
