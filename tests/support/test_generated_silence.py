"""The generated specs with unseen actions meet silence in each way that a proof must handle."""

import random
from contextlib import suppress

from rulespec import loads
from tests.support.generated_silence import spec_text
from tests.support.leak_oracle import UNSEEN, Oracle, TooLarge

WANTED = {"silent at the start", "silent later", "noticed", "two that are noticed", "silent to one"}


def ways(game):
    oracle, noticed = Oracle(game, 20_000), {}
    for step in oracle.reachable_steps():
        looks = {seat: oracle.look(seat, step) for seat in range(game.players)}
        others = [seat for seat, look in looks.items() if look and look.move == UNSEEN]
        silent = {oracle.is_silent(seat, step) for seat in others}
        if True in silent and step.after != step.before:
            yield "silent at the start" if step.before == game.initial else "silent later"
        if False in silent:
            yield "silent to one" if True in silent else "noticed"
            if noticed.setdefault(step.before, step.move.action) != step.move.action:
                yield "two that are noticed"


def test_each_way_is_generated():
    missing, seeds = set(WANTED), iter(range(100))
    while missing and (seed := next(seeds, None)) is not None:
        with suppress(TooLarge):
            missing -= {*ways(loads(spec_text(random.Random(seed))).game())}
    assert not missing
