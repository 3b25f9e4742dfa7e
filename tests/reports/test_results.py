import json

import pytest
from click.testing import CliRunner

import cli
from properties import check, explore
from reports import as_html, as_json, as_text
from rulespec import Configuration, load
from tests.support.studies import DUEL
from variants import ambiguities, compare, faq, simulate, sweep

FEW = {"games": 50, "engine": "reference", "jobs": 1}
FLAGS = "--games 50 --engine reference --jobs 1"
ASKED = {
    "check --only faults --jobs 1": lambda spec: check(spec, only=["faults"], jobs=1),
    "explore": explore,
    f"simulate {FLAGS}": lambda spec: simulate(spec, **FEW),
    f"compare --set bar=4 --skill-games 0 --budget 0 {FLAGS}": lambda spec: compare(
        spec, Configuration(options={"bar": 4}), skill_games=0, budget=0, **FEW
    ),
    f"sweep --vary bar=2..3 {FLAGS}": lambda spec: sweep(spec, option="bar", values=[2, 3], **FEW),
    f"ambiguities {FLAGS}": lambda spec: ambiguities(spec, **FEW),
    f"faq {FLAGS}": lambda spec: faq(spec, **FEW),
}


@pytest.fixture
def spec(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "duel.rules").write_text(DUEL)
    return load("duel.rules")


def untimed(text):
    return json.loads(text, object_hook=lambda found: found | {"play_seconds": 0})


@pytest.mark.parametrize("command", ASKED, ids=lambda command: command.split()[0])
def test_a_result_reads_as_its_command_prints_it(spec, command):
    def printed(*more):
        return CliRunner().invoke(cli.main, [*command.split(), "duel.rules", *more]).stdout

    result = ASKED[command](spec)
    assert as_text(result) + "\n" == printed()
    assert untimed(json.dumps(as_json(result))) == untimed(printed("--json"))


def test_only_a_faq_has_a_page_or_another_language(spec):
    assert 'lang="zh-TW"' in as_html(faq(spec, **FEW), lang="zh-TW")
    with pytest.raises(TypeError, match="only a FAQ"):
        as_html(explore(spec))
    with pytest.raises(ValueError, match="only a FAQ"):
        as_text(explore(spec), lang="zh-TW")
    with pytest.raises(TypeError, match="this is a Spec"):
        as_json(spec)
