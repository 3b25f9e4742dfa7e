"""The public API can never be taken back, so each change to it must be made here too."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from rulespec import Configuration

ROOT = Path(__file__).parents[1]
PUBLIC = {
    "rulespec": "Configuration CrossReference Game InputError Spec cross_reference load loads",
    "engines": "IllegalMove Play",
    "engines.adapters": "batch_env openspiel_game pettingzoo_env",
    "properties": "Audit CheckReport Exploration Survey Unexplorable "
    "audit check explore plays survey",
    "variants": "Ambiguities Balance Comparison Errata Estimate Faq Interrupted Simulation "
    "Solution Study Sweep Tournament Unsolvable ambiguities balance compare errata faq simulate "
    "solve study sweep tournament",
    "reports": "Proofreading as_html as_json as_tests as_text find_answers proofread "
    "record_rulings save_faq save_queries serve update_faq",
}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_package_exports_just_its_documented_names(name):
    package, page = import_module(name), (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert sorted(package.__all__) == PUBLIC[name].split()
    for each in package.__all__:
        assert getattr(package, each).__name__ == each and each in dir(package)
        assert f"`{each}`" in page or f"`{each}(" in page
    assert not hasattr(package, "nothing_of_the_kind")


def test_importing_the_packages_loads_nothing_heavy():
    script = "import sys, cli, rulespec, engines, properties, reports; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert not {"hypothesis", "numpy", "pytest", "rulespec.spec", "z3"} & set(loaded)


def test_a_configuration_takes_plain_values():
    plain = Configuration(variants="a", readings={"b": "c"}, options={"d": 1, "e": True, "f": None})
    flags = {"variants": ["a"], "readings": ["b=c"], "options": ["d=1", "e=true", "f=none"]}
    assert {plain} == {Configuration.from_flags(**flags)}
    assert Configuration(variants=[Path("house.rules")]).variants == ("house.rules",)
    with pytest.raises(TypeError, match="takes a dictionary"):
        Configuration(options=["d=1"])
