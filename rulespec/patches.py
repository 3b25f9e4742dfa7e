"""Applying variants, readings and options to a spec's declarations."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from rulespec import limits
from rulespec.configuration import Choice, Configuration
from rulespec.diagnostics import Diagnostic, Span, conflict, each_of, error, find, suggest, unknown
from rulespec.provenance import Ruling, by_date
from rulespec.syntax import files, nodes
from rulespec.syntax.parsing.expressions import parse_fragment
from rulespec.syntax.parsing.parser import parse_text

_Key = tuple[str, ...]
_Done = dict[_Key, nodes.Edit]
_LISTED = ("enum", "pieces", "links")
_FLAGS = {"ambiguity": "--read", "option": "--set"}


@dataclass
class Patched:
    """`settings` holds every value given to a name; lowering checks that they agree."""

    declarations: list[nodes.Declaration]
    configuration: Configuration
    variants: list[nodes.Variant] = field(default_factory=list)
    settings: dict[str, list[nodes.Setting]] = field(default_factory=dict)
    displaced_ensures: list[str] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)

    def is_from_variant(self, declared: nodes.Declaration) -> bool:
        return any(edit.declaration is declared for each in self.variants for edit in each.edits)


def configuration_of(context: nodes.Context, ambiguities: Iterable[str]) -> Configuration:
    is_reading = set(ambiguities).__contains__
    choices = [Choice(s.name, s.value.span.text, (s.span, s.value.span)) for s in context.settings]
    return Configuration(
        players=context.players,
        variants=tuple(variant.name for variant in context.variants),
        readings=tuple(choice for choice in choices if is_reading(choice.name)),
        options=tuple(choice for choice in choices if not is_reading(choice.name)),
    )


def apply(declarations: Iterable[nodes.Declaration], configuration: Configuration) -> Patched:
    patched = Patched(list(declarations), configuration)
    declared = _variants_among(patched.declarations)
    for name in configuration.variants:
        if name not in declared and (name.lower().endswith(".rules") or Path(name).name != name):
            from_file = _variant_file(Path(name), patched.warnings)
            declared = declared | from_file
            for variant in from_file.values():
                _gather(variant, declared, patched.variants, ())
        else:
            if name not in declared:
                _refuse_misused_with(name, patched.declarations)
            found = find("variant", name, Span(f"--with {name}"), declared)
            _gather(found, declared, patched.variants, ())
    done: _Done = {}
    settings: list[nodes.Setting] = []
    for variant in patched.variants:
        # A variant may change again what those that it builds on have changed.
        bases: list[nodes.Variant] = []
        _gather(variant, declared, bases, ())
        bases.pop()
        inherited = {id(part) for base in bases for part in base.edits + base.context.settings}
        inherited |= {id(edit) for edit in variant.edits if edit.verb == "remove"}
        each_of(variant.edits, partial(_edit, patched, done, inherited))
        again = {setting.name for setting in variant.context.settings}
        settings = [
            each for each in settings if id(each) not in inherited or each.name not in again
        ]
        settings += variant.context.settings
    settings += [_flag(patched, each, "--read", "ambiguity") for each in configuration.readings]
    settings += [_flag(patched, each, "--set", "option") for each in configuration.options]
    for setting in settings:
        patched.settings.setdefault(setting.name, []).append(setting)
    return patched


def _variants_among(declarations: Iterable[nodes.Declaration]) -> dict[str, nodes.Variant]:
    return nodes.by_name((n for n in declarations if isinstance(n, nodes.Variant)), "the variant")


def _refuse_misused_with(text: str, declarations: list[nodes.Declaration]) -> None:
    name, _, value = text.partition("=")
    meant = [
        f"{_FLAGS[each.keyword]} {name}={value or '...'}"
        for each in declarations
        if each.name == name and each.keyword in _FLAGS
    ]
    if "," in text:
        meant = [" ".join(f"--with {each.strip()}" for each in text.split(","))]
    if meant:
        cause = f"there is no variant `{text}`"
        raise error("unknown-name", Span(f"--with {text}"), cause, f"did you mean `{meant[0]}`?")


def _variant_file(path: Path, warnings: list[Diagnostic]) -> dict[str, nodes.Variant]:
    text = files.read_text(path, Span(f"--with {path}"), warnings=warnings)
    declarations = parse_text(text, path, warnings)
    hint = 'start with `variant name "text":`, and indent `set`, `replace` or `add` lines under it'
    for each in declarations:
        if each.keyword not in ("variant", "rulespec"):
            raise error("variant", each.span, "a variant's file holds only variants", hint)
    if not (found := _variants_among(declarations)):
        raise error("variant", Span(str(path), 1, 1), "this file holds no variant", hint)
    return found


def _gather(
    variant: nodes.Variant,
    declared: dict[str, nodes.Variant],
    gathered: list[nodes.Variant],
    within: tuple[str, ...],
) -> None:
    if variant in gathered:
        return
    limits.enforce(len(within), limits.NESTING, "variants that build on one another", variant.span)
    if variant.name in within:
        cause = f"the variant `{variant.name}` builds on itself"
        raise error("cycle", variant.span, cause, "remove one `with` of the circle")
    for base in variant.context.variants:
        found = find("variant", base.name, base.span, declared)
        _gather(found, declared, gathered, (*within, variant.name))
    gathered.append(variant)


def _flag(patched: Patched, choice: Choice, flag: str, keyword: str) -> nodes.Setting:
    place = f"{flag} {choice}"
    at, value_at = choice.spans or (Span(place), Span(place, 0, 1, len(choice.value), choice.value))
    if "[" in choice.name and keyword == "option":
        target = at if choice.spans else Span(place, 0, 1, len(choice.name), choice.name)
        return nodes.Setting(at, choice.name, parse_fragment(value_at), _indices(target))
    keywords = {d.name: d.keyword for d in patched.declarations if d.keyword == keyword}
    if choice.name not in keywords and not choice.spans and "." not in choice.name:
        for each in patched.declarations:
            if each.name == choice.name and each.keyword in _FLAGS:
                cause = f"`{choice.name}` is an {each.keyword}, not an {keyword}"
                raise error("flag", at, cause, f"did you mean `{_FLAGS[each.keyword]} {choice}`?")
            if (each.keyword, each.name) == ("table", choice.name):
                hint = f"set one entry: `--set {choice.name}[INDEX]={choice.value}`"
                raise error("flag", at, f"`{choice.name}` is a table, not an {keyword}", hint)
        if choice.name == "players":
            hint = "give one number of players at a time, with --players"
            raise error("flag", at, f"`players` is not an {keyword}", hint)
        raise unknown(keyword, choice.name, at, keywords)
    return nodes.Setting(at, choice.name, parse_fragment(value_at))


def _indices(entry: Span) -> tuple[nodes.Expr, ...]:
    node = parse_fragment(entry)
    found: list[nodes.Expr] = []
    while isinstance(node, nodes.Index):
        found.insert(0, node.index)
        node = node.base
    if not (found and isinstance(node, nodes.Name | nodes.Attribute)):
        raise error("flag", entry, "expected an entry of a table", "write TABLE[INDEX]=VALUE")
    return tuple(found)


def _edit(patched: Patched, done: _Done, inherited: set[int], edit: nodes.Edit) -> None:
    new = edit.declaration
    key: _Key = (new.keyword, new.name)
    phase = None
    if isinstance(new, nodes.Rule) and new.keyword == "action":
        phase = _phase_of(patched, new, done, edit.verb)
        key += (phase.name,)
    if isinstance(new, nodes.Kind):
        key += (new.family.name,)
    if isinstance(new, nodes.Known):
        key += (new.reason,)
    if isinstance(new, nodes.Witness):
        key += (new.file.value,)
    is_one_more = isinstance(new, nodes.Loss | nodes.Ruling) and edit.verb == "add"
    if isinstance(new, nodes.Labels) or is_one_more:
        key += (str(new.span),)
    for other_key, other in done.items():
        # Replacing a whole would silently undo an edit to one of its parts.
        overlaps = _is_part(key, other_key) or _is_part(other_key, key)
        if other_key == key and _unplaced(other) == _unplaced(edit):
            return
        if id(other) in inherited:
            continue
        is_new = other.verb == "add" and not (overlaps and other_key[0] == "kind")
        if (other_key == key or overlaps) and (not is_new or edit.verb == "add"):
            raise conflict(f"the {new.keyword} `{new.name}`", edit.span, other.span)
    done[key] = edit
    if isinstance(new, nodes.Kind):
        _change_kind(patched.declarations, new)
    elif phase is None:
        _edit_list(patched.declarations, edit, patched)
    else:
        actions: list[nodes.Declaration] = list(phase.actions)
        _edit_list(actions, edit, patched)
        kept = tuple(action for action in actions if isinstance(action, nodes.Rule))
        patched.declarations[patched.declarations.index(phase)] = replace(phase, actions=kept)


def _is_part(key: _Key, whole: _Key) -> bool:
    holders = {"action": ("phase",), "kind": _LISTED}.get(key[0], ())
    return whole[0] in holders and whole[1:] == key[2:]


def _change_kind(declarations: list[nodes.Declaration], kind: nodes.Kind) -> None:
    """Lowering makes the change, since the other kinds may come from a file."""
    families = {
        each.name: (at, each)
        for at, each in enumerate(declarations)
        if isinstance(each, nodes.Family) and each.keyword in _LISTED
    }
    at, family = find("`enum` or `pieces` called", kind.family.name, kind.family.span, families)
    declarations[at] = replace(family, changes=(*family.changes, kind))


def _unplaced(edit: nodes.Edit) -> nodes.Edit:
    if isinstance(edit.declaration, nodes.Rule):
        return replace(edit, declaration=replace(edit.declaration, phase=None))
    return edit


def _edit_list(declarations: list[nodes.Declaration], edit: nodes.Edit, patched: Patched) -> None:
    new = edit.declaration
    places = {d.name: at for at, d in enumerate(declarations) if d.keyword == new.keyword}
    if edit.is_implied or (edit.verb == "replace" and _has_default(new, declarations)):
        edit = replace(edit, verb="replace" if new.name in places else "add")
    if edit.verb == "add":
        if new.name in places and new.keyword not in nodes.REPEATABLE:
            earlier = declarations[places[new.name]].span
            cause = f"the {new.keyword} `{new.name}` is already declared"
            raise error("duplicate", new.span, cause, "did you mean `replace`?", (earlier, "here"))
        declarations.append(new)
        return
    at = find(new.keyword, new.name, new.span, places)
    if new.keyword in nodes.REPEATABLE:
        gone = (new.keyword, new.name)
        declarations[:] = [each for each in declarations if (each.keyword, each.name) != gone]
        declarations += [new] if edit.verb == "replace" else []
        return
    gone_with_it = nodes.walk([declarations[at]])
    patched.displaced_ensures += [n.name.name for n in gone_with_it if isinstance(n, nodes.Ensure)]
    declarations[at : at + 1] = [new] if edit.verb == "replace" else []


def _has_default(new: nodes.Declaration, declarations: list[nodes.Declaration]) -> bool:
    """A kind with no rule of its own has its type's, or one that does nothing, to replace."""
    others = (each for each in declarations if each.keyword == new.keyword and "." in each.name)
    return "." in new.name and nodes.called(new) in map(nodes.called, others)


def _phase_of(patched: Patched, action: nodes.Rule, done: _Done, verb: str) -> nodes.Phase:
    phases = {d.name: d for d in patched.declarations if isinstance(d, nodes.Phase) and d.actor}
    if action.phase:
        return find("phase with actions called", action.phase.name, action.phase.span, phases)
    places = [(each.name, phase.name) for phase in phases.values() for each in phase.actions]
    places += [(key[1], key[2]) for key in done if key[0] == "action" and key[2] in phases]
    if action.name not in dict(places):
        _refuse_asked(patched, action, verb)
    found = {phase for name, phase in places if name == action.name} or set(phases)
    if len(found) == 1:
        return phases[found.pop()]
    hint = f"write `action {action.name} in PHASE`"
    if action.name not in dict(places):
        hint = suggest(action.name, dict(places), otherwise=hint)
    raise error("variant", action.span, f"which phase is the action `{action.name}` in?", hint)


def _refuse_asked(patched: Patched, action: nodes.Rule, verb: str) -> None:
    for owner in nodes.with_actions(patched.declarations) if verb != "add" else ():
        asks = nodes.asks_in(owner.body) if isinstance(owner, nodes.Rule | nodes.Phase) else ()
        if any(each.name == action.name for ask in asks for each in ask.actions):
            cause = f"the action `{action.name}` belongs to an `ask`"
            raise error(
                "variant", action.span, cause, f"replace the {owner.keyword} `{owner.name}`"
            )


def rulings(declarations: Iterable[nodes.Declaration]) -> tuple[Ruling, ...]:
    """The oldest first."""
    found = [
        Ruling(
            name=each.name,
            question=each.question,
            reading=each.reading.name if each.reading else "",
            answer=each.notes.answer or "",
            author=each.author,
            date=each.date,
            span=each.span,
        )
        for each in declarations
        if isinstance(each, nodes.Ruling)
    ]
    return by_date(found)


def player_counts(patched: Patched, path: str) -> range:
    for declared in patched.declarations:
        if isinstance(declared, nodes.Players):
            return range(declared.fewest, declared.most + 1)
    hint = "add a line such as `players 2` or `players 2..4`"
    raise error("missing", Span(path, 1, 1), "the spec does not say how many play", hint)
