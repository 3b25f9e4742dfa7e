"""Labels inside a player's area, whose heading already says whose they are."""

from reports.stories.words import Words
from rulespec import ir

_REST = "\0"


def without_owner(words: Words, of: ir.Storage, label: str, owner: str) -> str:
    """The owner goes only as the label's possessor or its subject, in the language's own pattern.

    Any other label stays whole.
    """
    tr = words.tr
    patterns = [tr("{player}'s {thing}", player=owner, thing=_REST)]
    if words.template("zone" if isinstance(of, ir.Zone) else "var", of.name).startswith("{1}"):
        subject = tr.used("as a label's subject", "{player} {rest}", player=owner, rest=_REST)
        patterns.append(subject)
    for before, _, after in (each.partition(_REST) for each in patterns):
        if label.startswith(before) and label.endswith(after):
            return label.removeprefix(before).removesuffix(after).strip() or label
    return label
