"""Playing a game at the terminal. Each person is shown their own view, and nothing more."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from secrets import randbelow
from shlex import quote

from engines import replays
from engines.sittings import Sitting, seat_players
from engines.steps import Move
from reports import console
from reports.dialogues import Terminal
from reports.documents import ReplayFolder, json_text, save
from reports.findings import breach_lines
from reports.languages import ENGLISH, Translator, translator
from reports.menus import menu, why_not
from reports.stories import step_count, story
from reports.tables import sections
from reports.tabletop import table_lines
from reports.words import Words, capitalised
from rulespec import Configuration, InputError, Spec, ir
from variants.plans import require_range
from variants.starts import Start, configured, start_of

_SEEDS = 1_000_000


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
    if agents and "," in agents and configuration.players is None:
        configuration = replace(configuration, players=agents.count(",") + 1)
    require_range("--seed", seed, 0)
    game = spec.game(configuration)
    begun, seed = start_of(spec, game, start), randbelow(_SEEDS) if seed is None else seed
    sitting = Sitting(
        game, seat_players(game, agents), seed, begun.steps, None if begun.steps else begun.point
    )
    code = Host(spec, sitting, begun, Terminal(), tr, folder).run()
    tr.admit_fallbacks()
    return code


class Host:
    def __init__(
        self,
        spec: Spec,
        sitting: Sitting,
        start: Start,
        terminal: Terminal,
        tr: Translator,
        folder: ReplayFolder,
    ) -> None:
        self._start = start
        self._spec, self._sitting, self._terminal, self._folder = spec, sitting, terminal, folder
        self._words = Words(sitting.game, tr)
        self._people = [seat for seat, agent in enumerate(sitting.players) if agent is None]
        self._told = dict.fromkeys(self._people, 0)
        self._viewer: int | None = None
        self._offered: list[Move] = []
        self._is_saved = True

    def run(self) -> int:
        """Gives the exit code. A game that is left unsaved is saved."""
        words, tr = self._words, self._words.tr
        self._terminal.show(sections(words.text(words.game.title), self._usage()))
        try:
            is_playing = self._present()
            while is_playing and (line := self._terminal.ask(self._prompt())) is not None:
                is_playing = self._obey(line)
        finally:
            if not self._is_saved:
                self._save("")
        self._terminal.show(tr("The seed was {seed}.", seed=self._sitting.seed))
        return int(self._sitting.steps[-1].ends_play)

    def _usage(self) -> str:
        return self._words.tr(
            "Type a move's number, or: why [MOVE], undo, look, log, save [FILE], help, quit."
        )

    def _prompt(self) -> str:
        is_playing = self._sitting.moves and self._viewer is not None
        return f"{capitalised(self._words.seat(self._viewer or 0)) if is_playing else ''}>"

    def _obey(self, line: str) -> bool:
        """False when it is time to leave."""
        sitting, show, tr = self._sitting, self._terminal.show, self._words.tr
        command, _, rest = line.partition(" ")
        match command.casefold():
            case "quit" | "q" | "exit":
                return False
            case "undo" | "u":
                return self._undo()
            case "look" | "back" | "b":
                return self._present()
            case "log":
                show("\n".join(self._story(0)))
            case "save":
                self._save(rest.strip())
            case "why" if sitting.moves:
                show("\n".join(why_not(self._words, sitting.engine, sitting.state, rest)))
            case number if number.isdecimal() and len(number) < 10 and sitting.moves:
                options = menu(self._words, sitting.state, self._offered)
                if 1 <= int(number) <= len(options):
                    return self._choose(options[int(number) - 1].moves)
                show(tr("Choose a number from 1 to {count}.", count=len(options)))
            case _:
                show(self._usage())
        return True

    def _choose(self, moves: list[Move]) -> bool:
        if len(moves) > 1:
            self._offered = moves
            self._terminal.show(f"{self._menu()}\n{self._words.tr('Or type: back')}")
            return True
        self._is_saved = False
        self._sitting.play(moves[0])
        return self._present()

    def _undo(self) -> bool:
        if not self._sitting.undo():
            self._terminal.show(self._words.tr("There is no move to take back."))
            return True
        self._is_saved = False
        self._told = {seat: min(n, len(self._sitting.steps)) for seat, n in self._told.items()}
        self._terminal.show(self._words.tr("The move is taken back."))
        return self._present()

    def _present(self) -> bool:
        """The news, the table and the moves, for whoever is to act."""
        sitting, words = self._sitting, self._words
        console.note(sitting.notices)
        sitting.notices.clear()
        seat = sitting.engine.actor(sitting.state) if sitting.moves else self._viewer
        if not self._hand_over(self._people[0] if seat is None else seat):
            return False
        table = table_lines(words, sitting.engine, sitting.state, self._viewer)
        self._offered = sitting.moves
        ending = self._menu() if sitting.moves else self._ending()
        self._terminal.show("\n" + sections(self._news(), "\n".join(table), ending))
        return True

    def _hand_over(self, seat: int) -> bool:
        game = self._sitting.game
        has_secrets = any(each.visibility != "public" for each in (*game.zones, *game.variables))
        if self._viewer not in (None, seat) and has_secrets:
            tr, player = self._words.tr, self._words.seat(seat)
            self._terminal.show(self._news())
            if self._terminal.ask(tr("Press Enter to hide your view.")) is None:
                return False
            self._terminal.clear()
            if (
                self._terminal.ask(tr("Let {player} sit here, and press Enter.", player=player))
                is None
            ):
                return False
        elif self._viewer not in (None, seat):
            self._told[seat] = self._told[self._viewer or 0]
        self._viewer = seat
        return True

    def _story(self, start: int) -> list[str]:
        steps = self._sitting.steps
        first = step_count(steps[:start]) + 1
        return story(self._words, steps[start:], seat=self._viewer, first_number=first, cite=False)

    def _news(self) -> str:
        assert self._viewer is not None
        start, self._told[self._viewer] = self._told[self._viewer], len(self._sitting.steps)
        return "\n".join(self._story(start))

    def _menu(self) -> str:
        words, state = self._words, self._sitting.state
        options = menu(words, state, self._offered)
        phase = words.game.phases[state[ir.PHASE_CELL]].name
        heading = words.tr("{player} to choose", player=capitalised(words.seat(self._viewer or 0)))
        if words.shows("phase", phase):
            heading = words.tr("{thing} ({which})", thing=heading, which=words.name("phase", phase))
        return "\n".join([heading, *(f"{n:>4}  {o.text}" for n, o in enumerate(options, start=1))])

    def _ending(self) -> str:
        sitting, tr = self._sitting, self._words.tr
        lines = [tr("Play has stopped. You can still: undo, log, save [FILE], quit.")]
        if (last := sitting.steps[-1]).ends_play:
            lines[:0] = [tr("The rules cannot go on from here.")]
            lines[1:1] = breach_lines(self._words, sitting.engine, last.breaches[-1], None)
        return "\n".join(lines)

    def _save(self, name: str) -> None:
        tr, sitting = self._words.tr, self._sitting
        saved = replays.record(
            self._spec,
            sitting.game,
            sitting.steps,
            case=self._start.case,
            position=self._start.position,
        )
        try:
            path = _named(Path(name), saved) if name else self._folder.save(saved, "play")
        except InputError as problem:
            self._terminal.show(str(problem))
            return
        if path is None:
            console.note(self._folder.problems)
            return
        self._is_saved = True
        command = f"rulespec play {quote(self._spec.name)} --from {quote(str(path))}"
        self._terminal.show(tr("Saved in {file}.", file=path))
        if sitting.moves:
            self._terminal.show(tr("To go on from here: {command}", command=command))


def _named(path: Path, saved: replays.Replay) -> Path:
    """Only an earlier replay is overwritten."""
    with suppress(OSError, ValueError):
        if path.exists():
            replays.read(path)
    save(path, json_text(saved) + "\n")
    return path
