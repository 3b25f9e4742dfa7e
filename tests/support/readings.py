"""Specs with one ambiguity, `doubt`, whose readings are `plain` and `other`."""

import random
import re

from rulespec import Configuration, InputError, loads
from tests.support.generated_specs import spec_text

DOUBT = """
ambiguity doubt "Which is it?":
    source "The sentence in doubt." at "page 1"
    reading plain "This"
    reading other "That"
"""
OTHER = Configuration.from_flags(readings=["doubt=other"])


def doubtful(text):
    """The spec, and its game under each reading."""
    spec = loads(text + DOUBT)
    return spec, spec.game(), spec.game(OTHER)


def mutated(seed):
    """A generated spec in which the other reading skips a statement, or turns a test round."""
    rng = random.Random(seed)
    lines = spec_text(rng, small=True).split("\n")
    rewritings = {
        r"( +)((move|draw|roll|reveal|shuffle|swap|say) .*|\S+ [-+]?= .*)": (
            r"\1if doubt == plain:\n\1    \2"
        ),
        r"( +)if (.*):": r"\1if (doubt == plain) == (\2):",
        r"( +)require ([^\"]*)": r"\1require doubt == other or (\2)",
    }
    for at in rng.sample(range(len(lines)), len(lines)):
        for pattern, rewriting in rewritings.items():
            if found := re.fullmatch(pattern, lines[at]):
                try:
                    return doubtful(
                        "\n".join([*lines[:at], found.expand(rewriting), *lines[at + 1 :]])
                    )
                except InputError:
                    continue
    raise AssertionError("nothing to change")
