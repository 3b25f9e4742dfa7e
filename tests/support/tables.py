"""Sitting at a table of `rulespec serve`, with or without a server between."""

import json
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

from reports.workbench.commands import Commands
from reports.workbench.server import Server, listening
from reports.workbench.table import Table

EXAMPLES = Path(__file__).parents[2] / "examples"

RACE = """
game "Race"
players 2..3
option goal: 1..30 = 12
ambiguity overshoot "May one pass the goal?":
    reading yes_it_wins "Passing it wins"
    reading never "It must be hit"
var turn: Player = p1
var at[Player]: 0..40 = 0
var die: 1..6 = 1
phase rolling:
    roll die
    goto moving
phase moving by turn:
    action run(pace: 1..6):
        require pace <= die else "the die shows less"
        require overshoot == yes_it_wins or at[turn] + pace <= goal else "that is too far"
        at[turn] += pace
        if at[turn] >= goal: end
        turn = next(turn)
        goto rolling
ranking p by at[p]
variant sprint "A sprint": set goal = 3
position nearly "Nearly there":
    at[p1] = 11
    # The other is far behind.
    if players == 2:
        at[p2] = 1
    goto moving
case first_step "Does a step count?":
    given with chance 2: at[p2] = 5
    play run(2) with chance 1
    expect at[p1] == 2
invariant no_lead: at[p1] < 9
"""


def example(name):
    path = EXAMPLES / f"{name}.rules"
    return str(path) if path.exists() else name


class Sitting:
    """It sends what the page would. `heard` has every answer, as text."""

    def __init__(self, game, *arguments, seed=1, **flags):
        self.commands = Commands(Table(str(game), *arguments, seed=seed, **flags))
        self.session, self.heard = self.commands.table.session, []
        self.screen, self.offer = {}, None
        self.ask("look")

    def ask(self, command, **message):
        message = {"stamp": self.screen.get("stamp", ""), **message}
        self.heard.append(json.dumps(self.commands.answer(command, message)))
        answer = json.loads(self.heard[-1])
        self.screen = answer.get("screen", self.screen)
        self.offer = answer.get("screen", answer).get("offer", self.offer)
        return answer

    def click(self, *clicked):
        return self.ask("pick", picks=self.offer["picks"], clicked=[*clicked])

    def press(self, text):
        return self.click(dict(self.offer["buttons"])[text])

    def choices(self):
        return [*self.offer["targets"], *(pick for _, pick in self.offer["buttons"])]

    def wait(self):
        while self.screen["next"] == "think":
            self.ask("think")

    def play(self, luck, moves):
        """So many of the person's moves, made by clicks at random."""
        self.wait()
        while moves and self.screen["next"] == "move":
            moves -= "screen" in self.click(luck.choice(self.choices()))
            self.wait()

    def headlines(self):
        return [each["headline"] for each in self.screen["story"]["entries"]]

    def spot(self, name):
        return next(each for each in self.screen["table"]["spots"] if each["id"] == name)

    def open(self, text):
        groups = self.ask("openings")["openings"]
        return self.ask("open", key=next(k for _, own in groups for t, k in own if text in t))


@contextmanager
def served(commands):
    """Gives the address, on a free port."""
    with listening(0) as listener:
        port = listener.getsockname()[1]
        server = Server(commands, port)
        thread = Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{port}"
        finally:
            server.should_exit = True
            thread.join()
