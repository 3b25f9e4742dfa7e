import pytest

from properties.graphs.walk import DepthFirstWalk, Walk

# `-` is a step that leads nowhere.
DIAMOND = {"a": "bc", "b": "-e", "c": "d", "e": "d", "d": ""}


def successors_in(graph):
    return lambda node: ((node + each, None if each == "-" else each) for each in graph[node])


def steps(taken):
    return [step for _, step, _ in taken]


def test_nodes_are_met_nearest_first_and_by_a_shortest_path():
    walk = Walk("a", successors_in(DIAMOND))
    assert steps(walk.grow()) == ["ab", "ac", "b-", "be", "cd", "ed"]
    assert (walk.nodes, walk.is_complete) == ([*"abced"], True)
    assert walk.path_to(walk.numbers["d"]) == [("a", 1), ("c", 0)]
    assert walk.path_to(walk.numbers["e"]) == [("a", 0), ("b", 1)]


def test_a_path_begins_at_the_nearest_root():
    walk = Walk("ae", successors_in(DIAMOND))
    assert steps(walk.grow(3)) == ["ab", "ac", "ed"]
    assert walk.path_to(walk.numbers["d"]) == [("e", 0)]


def test_a_walk_goes_on_from_each_limit():
    walk = Walk("a", successors_in(DIAMOND))
    assert steps(walk.grow(most_steps=1)) == ["ab"]
    assert steps(walk.grow(most_steps=1)) == []
    assert steps(walk.grow(most_nodes=3)) == ["ac", "b-", "be"]
    assert not walk.is_complete
    assert (steps(walk.grow(most_nodes=5)), walk.is_complete) == (["cd", "ed"], True)


def test_a_walk_whose_successors_raised_is_never_complete():
    walk = Walk("a", successors_in({"a": "b"}))
    with pytest.raises(KeyError):
        steps(walk.grow())
    assert (steps(walk.grow()), walk.is_complete) == ([], False)


def test_depth_first_tells_a_loop_from_two_paths_that_meet():
    walk = DepthFirstWalk("a", successors_in(DIAMOND | {"c": "da"}))
    assert [step for _, step, target in walk.grow() if target in walk.ancestors] == ["ca"]
    assert walk.nodes == [*"abedc"]
