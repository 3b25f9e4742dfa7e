import json
import shutil
from pathlib import Path

import pytest

from engines.agents.uniform import RandomAgent
from engines.play import replay_files, replays
from engines.simulation.simulator import Setup, Simulator
from rulespec import Configuration, InputError, load

CROW_TOSS = Path(__file__).parents[3] / "examples" / "crow_toss.rules"


@pytest.fixture
def folder(tmp_path):
    """A user's folder, with a game, a house rule and a replay that uses both."""
    folder = tmp_path / "mine"
    (folder / "house").mkdir(parents=True)
    (folder / "replays").mkdir()
    shutil.copy(CROW_TOSS, folder / "game.rules")
    (folder / "house" / "two.rules").write_text('variant two "Two":\n    set toss_size = 2\n')
    spec = load(folder / "game.rules")
    game = spec.game(Configuration(variants=(str(folder / "house" / "two.rules"),)))
    steps = Simulator(game, Setup(agents=(RandomAgent(), RandomAgent())), engine="reference").steps(
        0
    )
    replay_files.write(replays.record(spec, game, steps), folder / "replays" / "play.json")
    return folder


def opened(path):
    return replays.replay(replay_files.read(path), origin=path.name)


def refusal(path):
    with pytest.raises(InputError) as caught:
        opened(path)
    return str(caught.value)


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_replay_uses_the_files_that_travelled_with_it(folder, carry):
    there = Path(carry(folder, folder.with_name("elsewhere")))
    replayed = opened(there / "replays" / "play.json")
    assert replayed.spec.path == there / "game.rules"
    assert replayed.engine.game.configuration.variants == (str(there / "house" / "two.rules"),)
    assert replayed.engine.is_over(replayed.plays[0][-1].after)


def test_a_replay_that_is_moved_alone_still_finds_its_game(folder, tmp_path):
    alone = Path(shutil.move(folder / "replays" / "play.json", tmp_path / "play.json"))
    assert opened(alone).spec.path == folder / "game.rules"


def test_a_replay_cut_out_of_json_finds_a_moved_game_beside_it(folder):
    saved = replay_files.read(folder / "replays" / "play.json")
    (folder / "cut.json").write_text(json.dumps(saved))
    there = folder.rename(folder.with_name("elsewhere"))
    assert opened(there / "cut.json").spec.path == there / "game.rules"


def test_a_fresh_replay_is_played_in_the_game_that_made_it(folder, monkeypatch):
    monkeypatch.chdir(folder)
    spec = load("game.rules")
    game = spec.game(Configuration(variants=("./house/two.rules",)))
    saved = replays.record(spec, game, [])
    assert replays.replay(saved, spec=spec).engine.game is game
    assert json.loads(json.dumps(saved))["with"] == [str(folder / "house" / "two.rules")]


def test_a_replay_of_a_shipped_game_names_no_folder(tmp_path):
    spec = load("barnyard-roundup")
    replay_files.write(replays.record(spec, spec.game(), []), tmp_path / "play.json")
    assert "/" not in (tmp_path / "play.json").read_text()


def test_a_changed_spec_is_played_if_the_moves_still_fit(folder):
    game = folder / "game.rules"
    game.write_text(game.read_text().replace("hen(points=1)", "hen(points=2)"))
    assert len(opened(folder / "replays" / "play.json").plays[0]) > 15


def test_a_changed_spec_is_refused_at_the_first_move_that_does_not_fit(folder):
    game = folder / "game.rules"
    limit = 'action take:\n        require size(deck) > 12 else "the deck is closed"'
    game.write_text(game.read_text().replace("action take:", limit))
    message = refusal(folder / "replays" / "play.json")
    steps = replay_files.read(folder / "replays" / "play.json")["plays"][0]["steps"]
    fourth_take = [n for n, step in enumerate(steps, 1) if step["move"] == "take"][3]
    assert message.startswith(f"play.json, step {fourth_take}: `take` is not legal here: the deck")


DAMAGE = [None, True, -1, 10**30, "", "nonsense", "\0", [], [None], [[]], {}, {"a": []}]


def places_in(part, path=()):
    yield path
    if isinstance(part, dict | list):
        for key in list(part) if isinstance(part, dict) else range(min(len(part), 1)):
            yield from places_in(part[key], (*path, key))


def test_a_damaged_replay_is_played_or_refused_and_never_a_crash(folder):
    path = folder / "replays" / "play.json"
    whole = json.loads(path.read_text()) | {"fork": None, "position": None}
    del whole["plays"][0]["steps"][2:]
    refused = 0
    for place in places_in(whole):
        for value in DAMAGE:
            holder = {"root": json.loads(json.dumps(whole))}
            *way, last = ("root", *place)
            inner = holder
            for key in way:
                inner = inner[key]
            inner[last] = value
            path.write_text(json.dumps(holder["root"]))
            try:
                opened(path)
            except InputError:
                refused += 1
    assert 150 < refused < len(DAMAGE) * len(list(places_in(whole)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"plays": [}', "play.json:1:12: this is not JSON"),
        (b"\xff\xfe\xfd", "this is not a replay"),
        (b"[" * 100_000, "this is not a replay"),
        (b'{"format": 2, "plays": []}', "the replay has format 2"),
    ],
    ids=["broken", "binary", "nested", "later"],
)
def test_other_files_are_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "play.json").write_bytes(content)
    assert cause in refusal(tmp_path / "play.json")
