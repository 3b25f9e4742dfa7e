import shutil

import pytest

import rulespec
from engines.agents.uniform import RandomAgent
from engines.simulation.simulator import Setup, Simulator
from engines.steps import Said, move_text
from rulespec import Configuration, catalogue


def plays(spec, games, players=5):
    game = spec.game(Configuration(players=players))
    setup = Setup(agents=(RandomAgent("to_order"),) * players, audit=True)
    simulator = Simulator(game, setup, engine="reference")
    return game, [step for number in range(games) for step in simulator.steps(number)]


def test_the_box_holds_what_the_source_lists():
    game = rulespec.load("burger-boss").game()
    supplies = {supply.family.name: supply.copies for supply in game.supplies}
    assert list(supplies.pop("Ingredient")) == [20, 15, 10, 10, 10]
    totals = {name: sum(copies) for name, copies in supplies.items()}
    assert totals == {"Die": 20, "Customer": 30, "Manager": 14, "Mission": 8, "Expansion": 10}


@pytest.mark.slow
def test_every_slot_and_manager_comes_into_play():
    game, steps = plays(rulespec.load("burger-boss"), 10)
    assert [breach for step in steps for breach in step.breaches] == []
    moves = " ".join(move_text(game, step.before, step.move) for step in steps if step.move)
    folder = catalogue.shipped()["burger-boss"].parent
    for table in ("slots.csv", "managers.csv"):
        rows = (folder / table).read_text(encoding="utf-8").splitlines()[1:]
        assert [row for row in rows if row.partition(",")[0] not in moves] == []


@pytest.mark.slow
def test_an_owner_can_replace_the_cards_and_leave_the_rules(tmp_path):
    folder = shutil.copytree(catalogue.shipped()["burger-boss"].parent, tmp_path / "mine")
    (folder / "cases.rules").write_text("")
    (folder / "customers.csv").write_text("name,copies,gender,price,bun\nregular,12,man,9,2\n")
    (folder / "managers.csv").write_text("name,copies,effect,amount\nbanker,14,profit,5\n")
    (folder / "slots.csv").write_text("name,location,lowest,highest,bun\noven,bakery,1,6,2\n")
    spec = rulespec.load(folder / "burger_boss.rules")
    spec.validate()

    game, steps = plays(spec, 1, players=3)
    assert [breach for step in steps for breach in step.breaches] == []
    said = [event.text for step in steps for event in step.events if isinstance(event, Said)]
    assert any("regular, for $9" in line for line in said)
    shipped = rulespec.load("burger-boss").game()
    settled = {each.reason for each in set(shipped.assumptions) - set(game.assumptions)}
    assert settled == {
        f"no source gives the {x} cards" for x in ("customer", "location", "manager")
    }
