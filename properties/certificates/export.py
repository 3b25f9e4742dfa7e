"""Proofs as SMT-LIB files, for any solver to confirm."""

import re
from collections.abc import Iterable
from hashlib import sha256

import z3

from engines.symbolic.smt.encodings import BitVectors
from engines.symbolic.smt.terms import Term
from engines.symbolic.smt.traversal import under
from properties.certificates.folders import Exported
from properties.kernel.proofs import Lemma, Proof, closure

_LONGEST_TOPIC = 40


def exported(proofs: Iterable[Proof]) -> Exported:
    found, names = Exported({}, {}), dict[object, str]()
    for proof in proofs:
        own: dict[str, None] = {}
        for lemma in closure(proof.lemmas):
            if lemma.encoding and 0 not in lemma.formulas:
                if (key := (lemma.encoding, lemma.formulas)) not in names:
                    text = smt2(lemma)
                    topic = re.sub("[^A-Za-z0-9]+", "-", lemma.about)[:_LONGEST_TOPIC].strip("-")
                    digest = sha256(text.encode()).hexdigest()[:12]
                    names[key] = f"{topic or 'lemma'}-{digest}.smt2"
                    found.files[names[key]] = text
                own[names[key]] = None
        found.proofs[str(proof.check)] = {
            "method": proof.method,
            "detail": proof.detail,
            "leaves_out_known": proof.is_partial,
            "obligations": [*own],
        }
    return found


def smt2(lemma: Lemma) -> str:
    """In the encoding that refuted it, with each variable's bounds."""
    encoding, terms = lemma.encoding, under(lemma.formulas)
    assert encoding
    variables = [term for term in terms if term.op == "var"]
    ranges = [encoding.range_of(each) for each in variables if not each.is_truth]
    *others, last = *ranges, *map(encoding.formula, reversed(lemma.formulas))
    is_linear = not any(_multiplies_unknowns(term) for term in terms)
    logic = "QF_BV" if isinstance(encoding, BitVectors) else "QF_LIA" if is_linear else "QF_NIA"
    assumed = (z3.Ast * len(others))(*others)
    body = z3.Z3_benchmark_to_smtlib_string(
        encoding.ref, "", logic, "unknown", "", len(others), assumed, last
    )
    legend = (f"; v{each.number} is {each.data.rpartition('#')[0]!a}\n" for each in variables)
    heading = (
        "; The last assertion breaks the obligation, and the others are given. Expect unsat.\n"
    )
    return "".join([heading, *legend, body.removeprefix("; \n")])


def _multiplies_unknowns(term: Term) -> bool:
    return term.op == "product" or (term.op == "quotient" and isinstance(term.args[1], Term))
