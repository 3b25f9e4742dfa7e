"""A document as DOCX, all set by styles, so that a publisher's template can restyle it."""

import re
from io import BytesIO
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from reports.faqs.layouts import Block, Document
from reports.output.escaping import one_line

_FONT = "Calibri"
# By the start of a language's tag: the tag that Word knows, and a font that comes with Windows.
_EAST_ASIAN = {
    "zh-(TW|HK|MO|Hant)": ("zh-TW", "Microsoft JhengHei"),
    "zh": ("zh-CN", "Microsoft YaHei"),
    "ja": ("ja-JP", "Yu Gothic"),
    "ko": ("ko-KR", "Malgun Gothic"),
}
_SIZES = {"Normal": 10.5, "Title": 24, "Heading 1": 15, "Heading 2": 11.5, "Source": 9}
# The longest that Word allows.
_BOOKMARK, _PROPERTY = 40, 255


def as_docx(document: Document) -> bytes:
    file = docx.Document()
    _set_styles(file, document.tr.tag)
    page, about = file.sections[0], file.core_properties
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm(25)
    about.title, about.language = _clean(document.title)[:_PROPERTY], document.tr.tag
    about.author = about.comments = about.last_modified_by = ""
    number = _element("w:fldSimple", instr="PAGE")
    number.append(page.footer.paragraphs[0].add_run("1").element)
    page.footer.paragraphs[0]._p.append(number)
    _add(file, document.title, "Title")
    count = 0
    for section in document.sections:
        _add(file, section.title, "Heading 1")
        _add(file, section.lead, "Normal")
        for line in section.bullets:
            _add(file, line, "List Bullet")
        for block in section.blocks:
            _add_block(file, document, block, count := count + 1)
    _add(file, document.tr.credit, "Source")
    file.save(saved := BytesIO())
    return saved.getvalue()


def _clean(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "", one_line(text))


def _add(file: Any, text: str, style: str) -> Any:
    return file.add_paragraph(_clean(text), style) if text else None


def _add_block(file: Any, document: Document, block: Block, number: int) -> None:
    heading = file.add_paragraph(_clean(block.heading), "Heading 2")._p
    name = re.sub(r"\W", "_", f"q{number}_{block.id}")[:_BOOKMARK]
    heading.insert(1, _element("w:bookmarkStart", id=str(number), name=name))
    heading.append(_element("w:bookmarkEnd", id=str(number)))
    for text in block.paragraphs:
        _add(file, text, "Normal")
    example = [(document.tr("Example"), block.setting)] if block.setting else []
    for label, text in (*block.facts, *example):
        before, after = document.around_label(text)
        line = file.add_paragraph(_clean(before), "Detail")
        line.add_run(_clean(label), "Strong")
        line.add_run(_clean(after))
    for text in block.story:
        _add(file, text, "List Bullet 2")
    _add(file, block.note, "Source")


def _element(tag: str, **attributes: str) -> Any:
    return OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()})


def _set_styles(file: Any, tag: str) -> None:
    styles = file.styles
    found = (each for start, each in _EAST_ASIAN.items() if re.match(rf"{start}\b", tag))
    language, font = next(found, next(iter(_EAST_ASIAN.values())))
    for name in ("Detail", "Source"):
        styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
    styles["Normal"].paragraph_format.space_after = Pt(4)
    styles["Detail"].paragraph_format.left_indent = Mm(6)
    styles["Source"].font.color.rgb = RGBColor(0x5F, 0x66, 0x6D)
    for name, size in _SIZES.items():
        styles[name].font.size = Pt(size)
    # The template's styles name a theme's fonts, which would outrank ours.
    for fonts in styles.element.iter(qn("w:rFonts")):
        fonts.attrib.clear()
        for script, name in (("ascii", _FONT), ("hAnsi", _FONT), ("eastAsia", font)):
            fonts.set(qn(f"w:{script}"), name)
    for each in styles.element.iter(qn("w:lang")):
        each.set(qn("w:val"), tag)
        each.set(qn("w:eastAsia"), language)
    for each in file.settings.element.iter(qn("w:themeFontLang")):
        each.set(qn("w:eastAsia"), language)
