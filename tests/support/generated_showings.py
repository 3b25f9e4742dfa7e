"""The specs of `generated_secrets`, with the secret kept `until shown` by some of their lines."""

import re

from tests.support import generated_secrets

_PLACE = re.compile(r" *(?:unseen )?(?:phase|rule|action) (\w+)")
_SHOWS = re.compile(r" +(reveal |turn |draw |roll |shuffle |pass \w|move .* face up)")
_SECRET = re.compile(r"^secret kept[^:]*: (\w+)(\S*) from (\S+)(.*)$", re.MULTILINE)


def _showings(text):
    """Each line that may show something, or None for a place's heading, with the places around."""
    around = {}
    for line in text.splitlines():
        depth = len(line) - len(line.lstrip())
        around = {level: name for level, name in around.items() if level < depth}
        if place := _PLACE.match(line):
            around[depth] = place[1]
            yield [place[1]], None
        elif _SHOWS.match(line):
            yield [*around.values()], line.strip()


def _with_a_reveal(rng, text, secret):
    """Few specs reveal just a part of the secret, which is where an allowance is delicate."""
    lines = text.splitlines()
    tests = [(n, m) for n, line in enumerate(lines) if (m := re.match(r"( +)if (.*):$", line))]
    tests = [each for each in tests if secret in each[1][2]] or tests
    for number, test in sorted(rng.sample(tests, min(len(tests), 2)), key=lambda each: -each[0]):
        lines.insert(number, f"{test[1]}reveal {test[2]}{rng.choice(['', '', ' to p2'])}")
    return "\n".join([*lines, ""])


def spec_text(rng):
    text = generated_secrets.spec_text(rng)
    old = _SECRET.search(text)
    name, indices, watcher, during = old.groups()
    head = old[0]
    if rng.random() < 0.5 and re.search(rf"^(var|zone) {name}\[Player\]", text, re.MULTILINE):
        head = f"secret kept: {name} from others{during}"
    elif rng.random() < 0.3 and "private" not in name and watcher != "p":
        head = f"{old[0].partition(':')[0]}: {name}{indices} from everybody{during}"
    text = _with_a_reveal(rng, text, name)
    share = rng.choice([0.3, 0.7, 1])
    allowed = [
        f"    in {rng.choice(places)}" + (f": {line}" if line else "")
        for places, line in _showings(text)
        if rng.random() < (share if line else 0.12)
    ]
    return text.replace(old[0], "\n".join([f"{head} until shown{':' * bool(allowed)}", *allowed]))
