"""What a case or an edge is `about`, and the source that it takes from there."""

from dataclasses import replace

from rulespec.diagnostics import each_of, unknown
from rulespec.lowering.core.program import Program
from rulespec.provenance import Notes, Subject
from rulespec.syntax import nodes


def check(program: Program, declared: nodes.Declaration) -> None:
    """A variant may take away what the base game names, which is then passed over."""
    patched = program.patched
    if not declared.notes.about or (patched.variants and not patched.is_from_variant(declared)):
        return

    def exists(subject: Subject) -> None:
        names = [each.name for each in program.symbols if each.kind == subject.kind]
        if subject.name not in names:
            raise unknown(subject.kind, subject.name or subject.kind, subject.span, names)

    each_of(declared.notes.about, exists)


def notes(program: Program, declared: nodes.Declaration) -> Notes:
    """Without a `source` of its own, it has that of the first subject which has one."""
    own = declared.notes
    for subject in () if own.source else own.about:
        for each in program.with_actions:
            if (each.keyword, each.name) == (subject.kind, subject.name):
                is_cited_edge = each.keyword == "edge" and declared.keyword == "case"
                cited = notes(program, each) if is_cited_edge else each.notes
                if cited.source:
                    found = replace(own, source=cited.source, place=cited.place)
                    return replace(found, authority=cited.authority, is_borrowed=True)
    return own
