"""How each type of piece is counted, in a language that has measure words."""

from collections.abc import Iterator

from reports.catalogues.texts import Text
from reports.languages import contexts
from rulespec import Spec

_REMARKS = {
    "{count} {pieces}": "with its measure word, as in {count}張{pieces}",
    "{count} unseen": "some that the reader cannot see, as in {count}張蓋著的牌",
    "nothing": "none of them, as the object of a move, as in 0張牌",
}


def counting_texts(spec: Spec) -> Iterator[Text]:
    for family in dict.fromkeys(each.family for each in spec.game().supplies):
        context = contexts.of_count(family.name)
        for text, remark in _REMARKS.items():
            yield Text(context, text, remark=f"{family.name}: {remark}")
