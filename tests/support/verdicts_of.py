"""Running `check` on a few lines of a spec."""

from properties.checking.run import check
from rulespec import Configuration, loads
from tests.support.snippets import source

# Too many states to walk, so that a verdict must come from Z3 or a hunt.
VAST = """
var noise: 0..999999999 = 0, hidden
phase setup:
    roll noise
    goto playing
"""


def report_on(spec, only, configuration=None, **options):
    spec = loads(source(*spec)) if isinstance(spec, tuple) else spec
    return check(spec, configuration or Configuration(), only=only, jobs=1, budget=3600, **options)


def result_of(spec, name, configuration=None, **options):
    """`spec` is a `Spec`, or a tuple of the parts of one."""
    results = report_on(spec, [name], configuration, **options).results
    (only,) = (each for each in results if each.name == name)
    return only
