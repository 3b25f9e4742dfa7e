"""What the page is sent of the game. All of it is made from the viewer's own view."""

import json
from functools import cache
from hashlib import sha256

from engines.play.loop import is_finished
from engines.reference import Reference
from engines.simulation.hotseat import HUMAN
from reports.html.drawings import Drawer, Drawing
from reports.languages.translator import Translator
from reports.output.documents import Json
from reports.stories.attributes import piece_attributes
from reports.stories.results import result_lines
from reports.stories.words import Words, capitalised
from reports.terminal.menus import menu_heading
from reports.workbench.lines import Line
from reports.workbench.picks import Picker
from reports.workbench.session import Session, has_private, has_secrets
from reports.workbench.settings import agent_names
from reports.workbench.story import Story


class Screens:
    """For one game in one language."""

    def __init__(self, line: Line, engine: Reference, tr: Translator) -> None:
        self.words, self._engine = Words(line.game, tr, fills_in_secrets=False), engine
        attributes = piece_attributes(line.spec, line.game.configuration)
        self._drawer = Drawer(self.words, engine, attributes)
        self.story = cache(lambda seat: Story(self.words, seat))
        self._drawn: tuple[object, Drawing, Picker | None] | None = None

    def _now(self, session: Session) -> tuple[Drawing, Picker | None]:
        hotseat = session.hotseat
        key = hotseat.state, session.viewer, session.may_move
        if not self._drawn or self._drawn[0] != key:
            drawing, picker = self._drawer.drawing(hotseat.state, session.viewer), None
            if session.may_move:
                turn = self._engine, hotseat.state, hotseat.moves, drawing
                picker = Picker(self.words, *turn, sees_all=session.sees_all)
            self._drawn = key, drawing, picker
        return self._drawn[1:]

    def picker(self, session: Session) -> Picker | None:
        return self._now(session)[1]

    def stamp(self, session: Session) -> str:
        """It changes with what the viewer sees, so that a click on an old table does nothing."""
        drawing, steps = self._now(session)[0], session.hotseat.steps
        seen = session.viewer, len(self.story(session.viewer).places(steps)), *drawing[:2]
        moves = session.may_move and hash(tuple(session.hotseat.moves))
        return sha256(json.dumps([*seen, moves]).encode()).hexdigest()[:16]

    def screen(self, session: Session, recalled: int) -> Json:
        words, tr = self.words, self.words.tr
        heading: Json = {
            "title": words.text(words.game.title),
            "rules": " ".join(words.game.configuration.flags[2:]),
            "kit": self._drawer.kit,
        }
        if session.is_covered:
            seat = session.seat
            player = words.seat(seat)
            cover = {
                "text": tr("Pass the screen to {player}.", player=player),
                "button": tr("Show the view of {player}", player=player),
                "seat": seat,
            }
            return heading | {"cover": cover}
        (drawing, picker), line = self._now(session), session.line
        return heading | {
            "stamp": self.stamp(session),
            "viewer": session.viewer,
            "is_open": not has_private(session.game),
            "actor": session.actor,
            "players": [
                name * (own != HUMAN)
                for name, own in zip(agent_names(words, session), session.players, strict=True)
            ],
            "table": {"spots": drawing.spots, "boards": drawing.boards},
            "story": self.story(session.viewer).entries(line.steps, recalled),
            "offer": picker and picker.offer(picker.start),
            "branches": [self._branch(session, line, each) for each in session.offered()],
            "may_undo": session.undone() is not None,
            "may_redo": session.redone() is not None,
            "may_save": session.sees_all or not has_secrets(session.game),
            **self._status(session),
        }

    def _status(self, session: Session) -> Json:
        """`next` is what the page is to do or to offer, if it is not a move."""
        words, tr, hotseat = self.words, self.words.tr, session.hotseat
        last, actor = hotseat.steps[-1], session.actor
        if is_finished(self._engine, last):
            status = words.sentences(*result_lines(words, last)) or tr("The game is over.")
            return {"status": status, "next": "over", "winners": self._engine.winners(last.after)}
        if last.ends_play:
            return {"status": tr("The rules cannot go on from here."), "next": "over"}
        if session.is_paused:
            return {"status": tr("Play is paused here."), "next": "resume"}
        if actor is None:
            status = tr("The game goes on and on, and never comes to a person's turn.")
            return {"status": status, "next": "over"}
        if session.may_move:
            return {"status": menu_heading(words, hotseat.state, actor), "next": "move"}
        player = capitalised(words.seat(actor))
        if session.is_agents_turn:
            return {"status": tr("{player} is thinking…", player=player), "next": "think"}
        return {"status": tr("{player} to choose", player=player), "next": "cover"}

    def _branch(self, session: Session, line: Line, branch: Line) -> str:
        """Where it leaves the line that is in play."""
        tr, is_alike = self.words.tr, branch.game is line.game
        story = self.story(session.viewer)
        if not is_alike:
            story = Story(Words(branch.game, tr, fills_in_secrets=False), session.viewer)
        known = [branch.steps[each] for each in story.places(branch.steps)]
        shared = session.shared(line, branch) - (branch.steps[0].kind == "start")
        parts = [tr.plural("{count} step", "{count} steps", len(known))]
        if known[max(shared, 0) :]:
            parts.insert(
                0, f"{max(shared, 0) + 1}. {story.summary(known[max(shared, 0)]).headline}"
            )
        if branch.game.configuration != line.game.configuration:
            parts.append(" ".join(branch.game.configuration.flags))
        if branch.slip:
            parts.append(tr("With the slip"))
        return " · ".join(parts)
