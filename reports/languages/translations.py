"""The translations that one catalogue gives, with a note on each entry that falls short."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from polib import POEntry

from reports.languages.po_files import language_of, plural_forms, plural_rule, read_po
from reports.languages.translator import CREDITS, Key, placeholders
from rulespec.diagnostics import Diagnostic, Span, error, suggest

_MOST_LINES = 8


def key_of(entry: POEntry) -> Key:
    return entry.msgctxt, entry.msgid


def forms(entry: POEntry) -> tuple[str, ...]:
    plurals = entry.msgstr_plural
    return tuple(plurals.get(n, "") for n in range(max(plurals, default=-1) + 1)) or (entry.msgstr,)


def _advice(guess: Diagnostic) -> str:
    """A catalogue's encoding cannot be stated in a spec, as other files' can."""
    return "save it as UTF-8" if guess.code == "encoding" else guess.hint


class Translations:
    """`tag` gives the plural forms, if the header does not."""

    def __init__(self, path: Path, tag: str) -> None:
        self.guesses: list[Diagnostic] = []
        self.path, self.catalogue = path, read_po(path, self.guesses)
        self.language = language_of(self.catalogue)
        self.plural_rule = plural_rule(self.catalogue, tag, path)
        self.entries: dict[Key, POEntry] = {}
        self._form_count = plural_forms(self.catalogue, tag)[0]
        self._faults: dict[str, list[POEntry]] = defaultdict(list)
        for entry in self.catalogue:
            if entry.msgid and not entry.obsolete and any(forms(entry)):
                self._take(entry)
        self.texts = {key: forms(entry) for key, entry in self.entries.items()}
        self.credit = self.texts.get((None, CREDITS), ("",))[0]

    def _take(self, entry: POEntry) -> None:
        texts, faults = forms(entry), self._faults
        wanted = self._form_count if entry.msgid_plural else 1
        if entry.fuzzy:
            faults["not used, being marked fuzzy (needs work)"].append(entry)
        elif len(texts) < wanted or not all(each.strip() for each in texts):
            faults["not used, since the text or one of its plural forms is blank"].append(entry)
        elif (earlier := self.entries.setdefault(key_of(entry), entry)) is entry:
            self._check_placeholders(entry)
            if len(texts) > wanted:
                faults[f"has more forms than the {wanted} that can be used"].append(entry)
        elif forms(earlier) != texts:
            faults["not used, since an earlier entry translates the same text"].append(entry)

    def _check_placeholders(self, entry: POEntry) -> None:
        offered = placeholders(entry.msgid) | placeholders(entry.msgid_plural)
        each_form = list(map(placeholders, forms(entry)))
        if strays := sorted(set().union(*each_form) - offered):
            cause = f"the translation has `{{{strays[0]}}}`, which the English text has not"
            hint = suggest(strays[0], sorted(offered), otherwise="leave the braces as they are")
            raise error("catalogue", Span(str(self.path), entry.linenum or 1, 1), cause, hint)
        # A form for one or two may spell its number out.
        kept = set.intersection(*each_form) | (set().union(*each_form) & {"count"})
        for name in sorted(offered - kept):
            self._faults[f"the translation leaves out `{{{name}}}`"].append(entry)

    def notes(self, unmatched: Sequence[Key] = ()) -> list[str]:
        """`unmatched` are the entries for texts that nothing has."""
        stale = "not used, since no text is worded so, or has that `msgctxt`"
        faults = {**self._faults, stale: [self.entries[key] for key in unmatched]}
        return [
            *(f"{each.span}: {each.cause}; {_advice(each)}" for each in self.guesses),
            *(f"{self._places(found)}: {fault}" for fault, found in faults.items() if found),
        ]

    def _places(self, entries: Sequence[POEntry]) -> str:
        lines = ", ".join(str(each.linenum) for each in entries[:_MOST_LINES])
        more = len(entries) - _MOST_LINES
        return f"{self.path}:{lines}" + f" and {more:,} more" * (more > 0)
