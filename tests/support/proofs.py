"""Proofs that nobody has checked, for tests of what is done with one."""

from properties.kernel.proofs import Proof


def assume(checker, check, method="z3", detail="", caveat=""):
    proof = object.__new__(Proof)
    vars(proof).update(game=checker.game, check=check, method=method, detail=detail, caveat=caveat)
    vars(proof).update(lemmas=(), is_partial=False)
    checker.accept(proof)
