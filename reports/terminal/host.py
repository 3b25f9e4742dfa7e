"""Playing a game at the terminal. Each person is shown their own view, and nothing more."""

from os.path import expanduser, lexists
from pathlib import Path
from secrets import randbelow
from shlex import quote

from engines.agents.base import Agent
from engines.agents.uniform import RandomAgent
from engines.play import replay_files, replays
from engines.silence import is_silent
from engines.simulation.hotseat import HUMAN, Hotseat, seat_players
from engines.simulation.simulator import Setup
from engines.steps import Move
from properties.equivalence.unread import idle_changes
from properties.lapses import peeks
from reports.catalogues.finding import translator
from reports.languages.tags import ENGLISH
from reports.languages.translator import Translator
from reports.output import console
from reports.output.documents import ReplayFolder, json_text, save
from reports.output.printing import Output
from reports.output.tables import sections
from reports.stories.breaches import account
from reports.stories.tabletop import table_parts
from reports.stories.words import Words, capitalised, place_in_spec
from reports.summaries.lapses import lapse_lines
from reports.terminal.menus import menu, menu_heading
from reports.terminal.move_parser import plain
from reports.terminal.prompts import Terminal
from reports.terminal.updates import news_lines
from reports.terminal.why_not import why_not
from rulespec import Configuration, InputError, Spec
from variants.runs.plans import Plan, ready
from variants.runs.starts import Start, configured, start_of

_SEEDS = 1_000_000
_LEAVING = ("quit", "q", "exit")
# A game that is taken up again opens with so many of its last steps.
_STEPS_RECALLED = 6


def play_at_terminal(
    spec: Spec,
    configuration: Configuration,
    folder: ReplayFolder,
    *,
    agents: str | None = None,
    seed: int | None = None,
    start: str | None = None,
    lang: str = ENGLISH,
) -> int:
    tr, configuration = translator(spec, lang), configured(spec, configuration, start)
    configuration = Plan(agents=agents or HUMAN, seed=seed or 0).seated(configuration)
    game = spec.game(configuration)
    begun, seed = start_of(spec, game, start), randbelow(_SEEDS) if seed is None else seed
    Output().warn(spec.input_warnings())
    players = seat_players(game, agents)
    # A person is no random player, and is not to be answered as one.
    rivals = ready(game, tuple(each or Agent() for each in players), begun.point)
    players = tuple(each and rival for each, rival in zip(players, rivals, strict=True))
    hotseat = Hotseat(game, players, seed, begun.steps, None if begun.steps else begun.point)
    setup = Setup(agents=tuple(each or RandomAgent() for each in players), start=begun.point)
    console.note([*idle_changes(spec, configuration), *lapse_lines(peeks(game, setup))])
    if agents not in (None, HUMAN) and game.players == 1:
        console.note(["--agents is not used, since the only seat is yours."])
    flags = [f"--agents {quote(agents)}"] if agents else []
    flags += [] if lang == ENGLISH else [f"--lang {quote(lang)}"]
    code = TerminalGame(spec, hotseat, begun, Terminal(), tr, folder, flags).run()
    tr.note_fallbacks()
    return code


class TerminalGame:
    """`flags` are those that a saved game does not hold, and that going on with it needs."""

    def __init__(
        self,
        spec: Spec,
        hotseat: Hotseat,
        start: Start,
        terminal: Terminal,
        tr: Translator,
        folder: ReplayFolder,
        flags: list[str],
    ) -> None:
        self._start, self._flags = start, flags
        self._spec, self._hotseat, self._terminal, self._folder = spec, hotseat, terminal, folder
        self._words = Words(hotseat.game, tr)
        self._people = [seat for seat, agent in enumerate(hotseat.players) if agent is None]
        self._told = {seat: self._first_recalled(seat) for seat in self._people}
        self._viewer: int | None = None
        self._offered: list[Move] = []
        self._is_saved = True

    def _first_recalled(self, seat: int) -> int:
        steps = enumerate(self._start.steps)
        known = [n for n, step in steps if not is_silent(self._hotseat.game, step, seat)]
        return min(known[-_STEPS_RECALLED:], default=0)

    def run(self) -> int:
        """Gives the exit code. A game that is left unsaved is saved."""
        words, tr = self._words, self._words.tr
        self._terminal.show(sections(words.text(words.game.title), self._usage()))
        try:
            is_playing = self._present()
            while is_playing and (line := self._terminal.ask(self._prompt())) is not None:
                is_playing = self._run_command(line)
        finally:
            if not self._is_saved:
                self._save("")
        self._terminal.show(tr("The seed was {seed}.", seed=self._hotseat.seed))
        return int(self._hotseat.steps[-1].ends_play)

    def _usage(self) -> str:
        return self._words.tr(
            "Type a move's number, or: why [MOVE], undo, look, log, save [FILE], help, quit."
        )

    def _help(self) -> str:
        tr = self._words.tr
        meanings = {
            "1, 2, …": tr("make that move; you can also type the move as it is listed"),
            "why": tr("learn why other moves are refused; add some words to ask about one"),
            "undo": tr("take back the last move by a person, and all since"),
            "back": tr("start again on a move that is half chosen"),
            "look": tr("see the table again"),
            "log": tr("read the whole game, as you saw it"),
            "save": tr("save the game; add a file's name to say where"),
            "quit": tr("leave; a game that is not saved yet is saved"),
        }
        return "\n".join(f"  {command:<9}{meaning}" for command, meaning in meanings.items())

    def _prompt(self) -> str:
        is_playing = self._hotseat.moves and self._viewer is not None
        return f"{capitalised(self._words.seat(self._viewer or 0)) if is_playing else ''}>"

    def _run_command(self, line: str) -> bool:
        """False when it is time to leave."""
        hotseat, show, tr = self._hotseat, self._terminal.show, self._words.tr
        command, rest, *_ = *line.split(maxsplit=1), "", ""
        options = menu(self._words, hotseat.state, self._offered)
        typed = [each for each in options if plain(each.text).rstrip(" …") == plain(line)]
        match command.casefold().rstrip("?.") or command:
            case word if word in _LEAVING:
                return False
            case "help" | "h" | "?":
                show(self._help())
            case "undo" | "u":
                return self._undo()
            case "back" | "b" if hotseat.moves:
                self._offered = hotseat.moves
                show(self._menu())
            case "look":
                return self._present()
            case "log":
                show("\n".join(news_lines(self._words, hotseat.steps, 0, self._viewer)))
            case "save":
                self._save(rest.strip())
            case "why" if hotseat.moves:
                show("\n".join(why_not(self._words, hotseat.engine, hotseat.state, rest)))
            case number if number.isdecimal() and len(number) < 10 and hotseat.moves:
                if 1 <= int(number) <= len(options):
                    return self._choose(options[int(number) - 1].moves)
                show(tr("Choose a number from 1 to {count}.", count=len(options)))
            case _ if len(typed) == 1:
                return self._choose(typed[0].moves)
            case _:
                show(self._usage() if hotseat.moves else self._ending())
        return True

    def _choose(self, moves: list[Move]) -> bool:
        if len(moves) > 1:
            self._offered = moves
            self._terminal.show(f"{self._menu()}\n{self._words.tr('Or type: back')}")
            return True
        self._is_saved = False
        self._hotseat.play(moves[0])
        return self._present()

    def _undo(self) -> bool:
        if not self._hotseat.undo():
            self._terminal.show(self._words.tr("There is no move to take back."))
            return True
        self._is_saved = False
        self._told = {seat: min(n, len(self._hotseat.steps)) for seat, n in self._told.items()}
        self._terminal.show(self._words.tr("The move is taken back."))
        return self._present()

    def _present(self) -> bool:
        """The news, the table and the moves, for whoever is to act."""
        hotseat, words = self._hotseat, self._words
        console.note(hotseat.notices)
        hotseat.notices.clear()
        seat = hotseat.engine.actor(hotseat.state) if hotseat.moves else self._viewer
        if not self._hand_over(self._people[0] if seat is None else seat):
            return False
        table = map("\n".join, table_parts(words, hotseat.engine, hotseat.state, self._viewer))
        self._offered = hotseat.moves
        ending = self._menu() if hotseat.moves else self._ending()
        self._terminal.show("\n" + sections(self._news(), *table, ending))
        return True

    def _hand_over(self, seat: int) -> bool:
        """False if the people leave instead."""
        game, tr = self._hotseat.game, self._words.tr
        if self._viewer == seat:
            return True
        has_secrets = any(each.visibility != "public" for each in (*game.zones, *game.variables))
        if (has_secrets or game.has_unseen_actions) and len(self._people) > 1:
            if self._viewer is not None:
                self._terminal.show(self._news())
                if not self._wait(tr("Press Enter to hide your view.")):
                    return False
                self._terminal.clear()
            player = self._words.seat(seat)
            if not self._wait(tr("Let {player} sit here, and press Enter.", player=player)):
                return False
        elif self._viewer is not None:
            self._told[seat] = self._told[self._viewer]
        self._viewer = seat
        return True

    def _wait(self, prompt: str) -> bool:
        answer = self._terminal.ask(prompt)
        return answer is not None and answer.casefold() not in _LEAVING

    def _news(self) -> str:
        assert self._viewer is not None
        start, self._told[self._viewer] = self._told[self._viewer], len(self._hotseat.steps)
        return "\n".join(news_lines(self._words, self._hotseat.steps, start, self._viewer))

    def _menu(self) -> str:
        words, state = self._words, self._hotseat.state
        options = menu(words, state, self._offered)
        heading = menu_heading(words, state, self._viewer or 0)
        return "\n".join([heading, *(f"{n:>4}  {o.text}" for n, o in enumerate(options, start=1))])

    def _ending(self) -> str:
        hotseat, words, tr = self._hotseat, self._words, self._words.tr
        lines = [tr("Play has stopped. You can still: undo, log, save [FILE], quit.")]
        if (last := hotseat.steps[-1]).ends_play:
            breach = last.breaches[-1]
            cause = (
                f"{words.sentence(account(words, breach.cause))}  [{place_in_spec(breach.span)}]"
            )
            lines[:0] = [tr("The rules cannot go on from here."), cause]
        elif not hotseat.engine.is_over(hotseat.state):
            lines[:0] = [tr("The game goes on and on, and never comes to a person's turn.")]
        return "\n".join(lines)

    def _save(self, name: str) -> None:
        tr, hotseat = self._words.tr, self._hotseat
        saved = replays.record(
            self._spec,
            hotseat.game,
            hotseat.steps,
            case=self._start.case,
            position=self._start.position,
        )
        file = Path(expanduser(name.strip("\"'")))
        if name and not _may_overwrite(file):
            self._terminal.show(
                tr("{file} is there already, and is no saved game. Give another name.", file=file)
            )
            return
        try:
            if name:
                save(file, json_text(saved) + "\n")
            path = file if name else self._folder.save(saved, "play")
        except InputError as problem:
            self._terminal.show(str(problem))
            return
        if path is None:
            console.note(self._folder.problems)
            return
        self._is_saved = True
        command = f"rulespec play {quote(self._spec.name)} --from {quote(str(path))}"
        command = " ".join([command, *self._flags])
        self._terminal.show(tr("Saved in {file}.", file=path))
        if hotseat.moves:
            self._terminal.show(tr("To go on from here: {command}", command=command))


def _may_overwrite(path: Path) -> bool:
    """Only an earlier replay is overwritten."""
    try:
        return not lexists(path) or (path.is_file() and bool(replay_files.read(path)))
    except (InputError, OSError):
        return False
