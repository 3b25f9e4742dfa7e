"""One table: a session, the spec that it follows as that is saved, and what to tell of changes."""

from collections.abc import Sequence
from pathlib import Path
from secrets import randbelow

from engines.play import replay_files
from engines.play.replay_files import Replay
from engines.simulation.hotseat import HUMAN
from engines.steps import Move
from reports.languages.tags import ENGLISH
from reports.output.diagnostics import diagnostics_text
from reports.output.documents import Json
from reports.workbench.folder import Folder
from reports.workbench.lines import Fit, Line, begun, carried, plays_of
from reports.workbench.screens import Screens
from reports.workbench.session import Session, has_secrets
from reports.workbench.settings import seated
from rulespec import Configuration, InputError
from rulespec.diagnostics import Span, find
from rulespec.spec import BASE
from variants.runs.plans import Plan


class Table:
    """`edition` counts the readings of the spec, and `problem` is why the last one failed.

    `notes` are told once, with the next screen.
    """

    def __init__(
        self,
        game: str,
        configuration: Configuration = BASE,
        *,
        agents: str | None = None,
        seed: int | None = None,
        start: str | None = None,
        lang: str = ENGLISH,
        replays: Path | None = None,
    ) -> None:
        self.folder = Folder(game, configuration, lang, replays)
        self.lang, self.tr = lang, self.folder.translator(lang)
        self.edition, self.problem = 0, ""
        self.notes: list[str] = []
        self._screens: Screens | None = None
        # The play before a change of rules cut it short, until a person goes on from the cut.
        self._uncut: Line | None = None
        rules = Plan(agents=agents or HUMAN, seed=seed or 0).seated(configuration)
        seed = randbelow(2**62) if seed is None else seed
        fits = self._first_plays(rules, start, seed)
        line = fits[0].line
        self.session = Session(line, seated(line.game, agents), seed)
        if start:
            self._take_up(fits)
        self.folder.watch(self.folder.spec.files)

    def _first_plays(self, rules: Configuration, start: str | None, seed: int) -> list[Fit]:
        spec = self.folder.spec
        positions = {each.name: each for each in spec.game(rules).positions}
        if start and start not in positions and (Path(start).is_file() or not start.isidentifier()):
            saved = self.folder.confined(replay_files.as_saved(Path(start)), start)
            return plays_of(spec, saved, start, rules)
        span = Span(f"--from {start}")
        position = find("position or replay", start, span, positions) if start else None
        return [Fit(begun(spec, spec.game(rules), seed, position))]

    @property
    def screens(self) -> Screens:
        words = self._screens and self._screens.words
        if not (
            self._screens and words and words.game is self.session.game and words.tr is self.tr
        ):
            self._screens = Screens(self.session.line, self.session.hotseat.engine, self.tr)
        return self._screens

    def screen(self, recalled: int) -> Json:
        notes, self.notes = [*dict.fromkeys(self.notes)] * (not self.session.is_covered), []
        own = {"edition": self.edition, "problem": self.problem, "notes": notes}
        return self.screens.screen(self.session, recalled) | own

    def speak(self, lang: str) -> None:
        self.tr, self.lang = self.folder.translator(lang), lang

    def play(self, move: Move) -> None:
        self._uncut = None
        self.session.play(move)

    def go_to(self, line: Line, *, paused: bool = True) -> None:
        """A branch from before the spec was saved is played again under the spec as it is now."""
        fit, self._uncut = Fit(line), None
        is_outdated = line.game is not self.session.game and line.spec is not self.folder.spec
        if is_outdated and not self.problem:
            fit = carried(line, self.folder.spec, line.game.configuration, self.session.seed)
        self.session.branch_to(fit.line, paused=paused)
        self._tell_of(fit)

    def open(self, saved: Replay, name: str, *, sees_all: bool) -> None:
        fits = plays_of(self.folder.spec, self.folder.confined(saved, name), name, BASE)
        self.session.keep(self.session.line)
        self.session.sees_all |= sees_all
        self.notes.append(name)
        self._take_up(fits)

    def _take_up(self, fits: Sequence[Fit]) -> None:
        self._uncut = None
        self.session.take_up(fits[0].line, paused=True)
        for other in fits[1:]:
            self.session.keep(other.line)
            self.notes.append(self.tr("This holds two plays. The other is among the branches."))
        self._tell_of(fits[0])
        self.folder.watch(self.folder.spec.files)

    def configure(self, rules: Configuration, players: Sequence[str]) -> None:
        session, spec = self.session, self.folder.spec
        is_new = rules.players != session.game.players
        if is_new:
            self.go_to(begun(spec, spec.game(rules), session.seed), paused=False)
        elif rules != session.game.configuration or self.problem:
            self._carry(rules)
        self.problem *= session.line.spec is not spec
        session.players = [*players]
        if session.players[session.seat] != HUMAN:
            session.seat = session.players.index(HUMAN)
        session.take_up(session.line, paused=session.is_paused)
        self.folder.watch(spec.files)

    def reload_if_saved(self) -> None:
        """A spec that is broken leaves the game as it is."""
        if not self.folder.has_changed():
            return
        self.edition += 1
        try:
            self.folder.reread()
            self.speak(self.lang)
            self.folder.spec.game(self.session.game.configuration)
            self.notes = [self.tr("The spec was saved, and has been read again.")]
            self._carry(self.session.game.configuration)
            self.problem = ""
        except InputError as problem:
            self.problem = diagnostics_text(problem.diagnostics)
            self.folder.watch_causes(problem)
        self.folder.watch(self.folder.spec.files)

    def _carry(self, rules: Configuration) -> None:
        session = self.session
        whole = self._uncut or session.line
        fit = carried(whole, self.folder.spec, rules, session.seed)
        if fit.misfit:
            session.keep(whole)
        self._uncut = whole if fit.misfit else None
        session.take_up(fit.line, paused=bool(fit.misfit) or session.is_paused)
        self._tell_of(fit)

    def _tell_of(self, fit: Fit) -> None:
        """Why a step does not fit may rest on a secret."""
        if not fit.misfit:
            return
        session = self.session
        made = [each for each in fit.line.steps if each.kind != "halt"]
        count = len(self.screens.story(session.viewer).places(made))
        self.notes.append(
            self.tr("The play fits these rules as far as step {number}.", number=count)
            if count
            else self.tr("The play does not fit these rules, so it begins again.")
        )
        if session.sees_all or not has_secrets(session.game):
            self.notes += [each.cause for each in fit.misfit.diagnostics]
