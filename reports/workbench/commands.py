"""All that the page can ask for. Each command takes a message, and gives what to draw."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from secrets import randbelow
from threading import Lock

from engines.play import replay_files
from engines.play.replay_files import Replay
from engines.silence import is_silent
from engines.simulation.hotseat import HUMAN
from reports.output.diagnostics import diagnostics_text
from reports.output.documents import Json, json_text
from reports.stories.words import capitalised
from reports.workbench import luck
from reports.workbench.cases import case_text
from reports.workbench.lines import begun
from reports.workbench.messages import Declined, Malformed, Message, field, items
from reports.workbench.openings import Offer, faq_offers, offers
from reports.workbench.picks import Picker
from reports.workbench.session import has_secrets
from reports.workbench.settings import configuration_of, seated, settings
from reports.workbench.table import Table
from reports.workbench.thinking import Thinker
from rulespec import InputError

_RECALLED = 40


class Commands:
    """One command runs at a time, but a slow one lets go of the table while it works."""

    def __init__(self, table: Table) -> None:
        self.table, self.thinker = table, Thinker()
        self._lock = Lock()
        self._offers: dict[str, Offer] = {}
        self._examples: list[Offer] = []
        self._commands: dict[str, Callable[[Message], Json | None]] = {
            each.__name__.lstrip("_"): each
            for each in (
                *(self._look, self._poll, self._view, self._cover, self._language),
                *(self._pick, self._think, self._hint, self._resume),
                *(self._undo, self._redo, self._rewind, self._branch, self._luck, self._fix),
                *(self._settings, self._configure, self._restart),
                *(self._openings, self._faq, self._open, self._upload, self._save),
            )
        }

    def answer(self, name: str, message: Message) -> Json:
        """A command that gives nothing is answered with the whole screen."""
        if name not in self._commands:
            raise Malformed(f"there is no command `{name}`")
        with self._lock:
            table = self.table
            if table.session.is_covered and name not in ("look", "poll", "view", "language"):
                name = "look"
            try:
                if (answer := self._commands[name](message)) is not None:
                    return answer
            except Declined as reason:
                return {"declined": str(reason)}
            except InputError as problem:
                return {"error": diagnostics_text(problem.diagnostics)}
            return {"screen": table.screen(max(1, field(message, "recalled", int, _RECALLED)))}

    @contextmanager
    def _apart(self) -> Iterator[None]:
        self._lock.release()
        try:
            yield
        finally:
            self._lock.acquire()

    def _is_stale(self, message: Message) -> bool:
        return field(message, "stamp", str) != self.table.screens.stamp(self.table.session)

    def _look(self, message: Message) -> None:
        self.table.reload_if_saved()

    def _poll(self, message: Message) -> Json:
        self.table.reload_if_saved()
        return {"edition": self.table.edition, "progress": self.thinker.progress}

    def _view(self, message: Message) -> None:
        session = self.table.session
        if message.get("seat") is not None:
            if (seat := field(message, "seat", int)) not in range(session.game.players):
                raise Malformed("there is no such seat")
            session.seat = seat
        session.sees_all, session.is_covered = message.get("seat") is None, False

    def _cover(self, message: Message) -> None:
        session = self.table.session
        if session.actor is not None and not session.is_agents_turn:
            session.seat, session.sees_all, session.is_covered = session.actor, False, True

    def _language(self, message: Message) -> None:
        if (lang := field(message, "lang", str)) not in self.table.folder.languages():
            raise Malformed("there is no such language")
        self.table.speak(lang)

    def _picker(self, message: Message) -> Picker | None:
        return None if self._is_stale(message) else self.table.screens.picker(self.table.session)

    def _pick(self, message: Message) -> Json | None:
        """After the earlier `picks`, what was `clicked`."""
        if not (picker := self._picker(message)):
            return None
        clicks = [
            *([each] for each in items(message, "picks", str)),
            items(message, "clicked", str, 8),
        ]
        choice = reduce(picker.after, filter(None, clicks), picker.start)
        if not choice.move:
            return {"offer": picker.offer(choice)}
        self.table.play(choice.move)
        return None

    def _think(self, message: Message) -> None:
        """An agent moves until the viewer notices, since the page could count its requests."""
        session = self.table.session
        while session.is_agents_turn and not session.is_paused:
            line, actor, players = session.line, session.actor or 0, session.players
            turn = session.hotseat.engine, line, players[actor], session.hotseat.moves, session.seed
            try:
                with self._apart():
                    move, notices = self.thinker.move(*turn)
            except InputError:
                session.is_paused = session.is_agents_turn
                raise
            is_same = session.hotseat.steps[-1] is line.steps[-1] and session.players == players
            if not is_same or session.is_paused:
                return
            session.play(move)
            self.table.notes += notices * session.sees_all
            if not is_silent(line.game, session.hotseat.steps[len(line.steps)], session.viewer):
                return

    def _hint(self, message: Message) -> Json | None:
        session, words = self.table.session, self.table.screens.words
        if not self._picker(message):
            return None
        line, seat, legal = session.line, session.actor or 0, session.hotseat.moves
        with self._apart():
            move = self.thinker.hint(line, seat, legal)
        if session.is_covered or self._is_stale(message):
            return None
        text = capitalised(words.move(line.steps[-1].after, move))
        return {"hint": (text, f"#move/{legal.index(move)}")}

    def _resume(self, message: Message) -> None:
        self.table.session.take_up(self.table.session.line)

    def _undo(self, message: Message) -> None:
        if line := self.table.session.undone():
            self.table.go_to(line)

    def _redo(self, message: Message) -> None:
        if line := self.table.session.redone():
            self.table.go_to(line)

    def _stretch(self, message: Message) -> slice:
        """The steps of an entry in the story."""
        session = self.table.session
        places = self.table.screens.story(session.viewer).places(session.hotseat.steps)
        first, last = (field(message, key, int) for key in ("number", "until"))
        if not 1 <= first <= last <= len(places):
            raise Declined(self.table.tr("That step is no longer in the story."))
        return slice(places[first - 1], places[last - 1] + 1)

    def _rewind(self, message: Message) -> None:
        line = self.table.session.line
        self.table.go_to(line.with_steps(line.steps[: self._stretch(message).stop]))

    def _branch(self, message: Message) -> None:
        lines = self.table.session.offered()
        if (number := field(message, "number", int)) in range(len(lines)):
            self.table.go_to(lines[number])

    def _luck(self, message: Message) -> Json:
        session = self.table.session
        steps = session.hotseat.steps[self._stretch(message)]
        return {"events": [*luck.events_of(self.table.screens.words, steps, session.viewer)]}

    def _fix(self, message: Message) -> None:
        session, stretch = self.table.session, self._stretch(message)
        line, engine = session.line, session.hotseat.engine
        changes = dict(
            zip(items(message, "events", int), items(message, "values", int), strict=False)
        )
        made = luck.fixed(engine, line.steps[stretch], line.opening, session.viewer, changes)
        if not made:
            raise Declined(self.table.tr("Those outcomes cannot come up together."))
        start = line.with_steps(line.steps[: max(stretch.start, 1)])
        self.table.go_to(start.with_steps((*line.steps[: stretch.start], *made)), paused=False)

    def _settings(self, message: Message) -> Json:
        return {
            "settings": settings(self.table.screens.words, self.table.folder, self.table.session)
        }

    def _configure(self, message: Message) -> None:
        table, session = self.table, self.table.session
        rules = configuration_of(message, table.folder, session.game.configuration)
        game = table.folder.spec.game(rules)
        names = [*items(message, "seated", str), *["random"] * game.players][: game.players]
        if HUMAN not in names:
            raise Declined(table.tr("Keep one seat for a person."))
        table.configure(rules, seated(game, ",".join(names)))

    def _restart(self, message: Message) -> None:
        session, spec = self.table.session, self.table.folder.spec
        game = spec.game(session.game.configuration)
        session.seed = randbelow(2**62)
        self.table.go_to(begun(spec, game, session.seed), paused=False)

    def _openings(self, message: Message) -> Json:
        table = self.table
        groups = offers(table.screens.words, table.folder, table.session.seed)
        groups[table.tr("Examples from the FAQ")] = self._examples
        keyed = {
            title: {f"{title}/{n}": each for n, each in enumerate(own)}
            for title, own in groups.items()
            if own
        }
        self._offers = {key: each for own in keyed.values() for key, each in own.items()}
        listed = [
            (title, [(n.text, key) for key, n in own.items()]) for title, own in keyed.items()
        ]
        return {"openings": listed}

    def _faq(self, message: Message) -> Json:
        table = self.table
        table.folder.refuse_links_out()
        asked = table.folder.spec.name, table.session.game.configuration, table.tr
        with self._apart():
            self._examples = faq_offers(*asked)
        return self._openings(message)

    def _open(self, message: Message) -> None:
        if not (offer := self._offers.get(field(message, "key", str))):
            raise Malformed("nothing has been offered under that key")
        self._take_up(message, offer.saved(), offer.text)

    def _upload(self, message: Message) -> None:
        name, text = Path(field(message, "name", str)).name, field(message, "text", str)
        self._take_up(message, replay_files.parsed(text.encode(errors="replace"), name), name)

    def _take_up(self, message: Message, saved: Replay, name: str) -> None:
        self.table.open(saved, name, sees_all=field(message, "everything", bool, False))

    def _save(self, message: Message) -> Json:
        table, session = self.table, self.table.session
        if has_secrets(session.game) and not session.sees_all:
            raise Declined(table.tr("A saved play shows every secret. See everything first."))
        if field(message, "as", str) == "replay":
            name = f"{table.folder.spec.path.stem}-play.json"
            return {"file": name, "text": json_text(session.line.saved()) + "\n"}
        if not (text := case_text(table.folder.spec, session.line)):
            raise Declined(
                table.tr("No case of this spec can hold this play. Save it as a replay.")
            )
        return {"text": text}
