"""The specs that the open files belong to, and what the editor has been told of them."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from reports.lsp import diagnostics
from reports.lsp.documents import Document, Documents
from reports.lsp.projects import Project
from rulespec.editing.analysis import Problem
from rulespec.editing.lines import last_edited
from rulespec.editing.roots import Roots, summary

# Verdicts come in bursts, and each refresh makes the editor ask for all of them again.
_REFRESH_SECONDS = 0.1


class Workspace:
    def __init__(self, server: LanguageServer) -> None:
        self.server, self.documents = server, Documents()
        self.checks_on_save, self.is_shut = True, False
        self._projects: dict[Path, Project] = {}
        self._roots: dict[Path, list[Path]] = {}
        self._variant_files: dict[Path, tuple[Path, ...]] = {}
        self._published: dict[Path, tuple[str, list[types.Diagnostic]]] = {}
        # These are told of even if nothing is wrong, once that is sure.
        self._owed: set[Path] = set()
        self._is_refresh_due = False
        self._shown: object = []

    def project(self, document: Document) -> Project | None:
        """A file that several specs read goes with the first that is open."""
        roots = sorted(
            self._roots.get(document.path, []), key=lambda n: n not in self.documents.open
        )
        return self._projects.get(roots[0]) if roots else None

    def open(self, item: types.TextDocumentItem) -> None:
        path = self.documents.path(item.uri)
        is_spec = path.suffix.lower() == ".rules" or item.language_id == "rulespec"
        document = Document(item.uri, path, item.text, item.version, is_spec)
        self.documents.open[path] = document
        self._owed.add(path)
        self._update([] if document.is_saved else [path])

    def change(self, given: types.DidChangeTextDocumentParams) -> None:
        if not (old := self.documents.open.get(self.documents.path(given.text_document.uri))):
            return
        new = replace(old, version=given.text_document.version)
        for change in given.content_changes:
            new = self.documents.changed(new, change)
        self.documents.open[new.path] = new
        self._owed.add(new.path)
        line = last_edited(old.lines, new.lines)
        is_regrouped = new.is_spec and summary(old.text) != summary(new.text)
        self._update([new.path], (new.path, line), regroup=is_regrouped)

    def save(self, uri: str) -> None:
        path = self.documents.path(uri)
        self._update([n for each in self._reading([path]) for n in each.changed_on_disk()])
        if self.checks_on_save:
            for project in self._reading([path]):
                project.check()

    def close(self, uri: str) -> None:
        if document := self.documents.open.pop(self.documents.path(uri), None):
            self._update([] if document.is_saved else [document.path])

    def change_on_disk(self, uris: Iterable[str]) -> None:
        """A file that was missing may have come, so a spec with a mistake is read again too."""
        paths = {self.documents.path(each) for each in uris} - self.documents.open.keys()
        broken = [each.root for each in self._projects.values() if each.findings.errors]
        if paths:
            self._update([*paths, *broken])

    def shut(self) -> None:
        self.is_shut = True
        while self._projects:
            self._projects.popitem()[1].close()

    def _reading(self, paths: Iterable[Path]) -> list[Project]:
        roots = {root for path in paths for root in self._roots.get(path, ())}
        projects = self._projects.values()
        return [each for each in projects if each.root in roots or each.files & {*paths}]

    def _update(
        self, changed: list[Path], edited: tuple[Path, int] | None = None, *, regroup: bool = True
    ) -> None:
        due = self._regroup() if regroup else set()
        for project in self._reading(changed):
            project.outdate()
            due.add(project.root)
        for root in due:
            self._projects[root].analyse(self._variant_files[root], edited)
        if regroup:
            self._publish()

    def _regroup(self) -> set[Path]:
        """Gives the specs that are new, or have other files of variants."""
        roots = Roots(self.documents.texts)
        self._roots = {
            path: roots.of(path) or [path] * each.is_spec
            for path, each in self.documents.open.items()
        }
        wanted = {root for found in self._roots.values() for root in found}
        for root in self._projects.keys() - wanted:
            self._projects.pop(root).close()
        for root in wanted - self._projects.keys():
            self._projects[root] = Project(root, self.documents, self._publish)
        before = self._variant_files
        self._variant_files = {root: tuple(roots.variant_files(root)) for root in wanted}
        return {root for root in wanted if before.get(root) != self._variant_files[root]}

    def _publish(self) -> None:
        found: dict[Path, dict[object, Problem]] = defaultdict(dict)
        for project in self._projects.values():
            for each in project.problems():
                found[Path(each.diagnostic.span.file).resolve()].setdefault(each.diagnostic, each)
        for path in {*found, *self._published, *self._owed}:
            document = self.documents.get(path)
            now = [diagnostics.described(n, document, self.documents) for n in found[path].values()]
            uri, before = self._published.pop(path, (document.uri, []))
            is_sure = all(each.findings.is_complete for each in self._reading([path]))
            if uri != document.uri:
                self._send(uri, [], None)
            if now != before or uri != document.uri or (path in self._owed and is_sure):
                self._send(document.uri, now, document.version)
            if now:
                self._published[path] = document.uri, now
            if is_sure:
                self._owed.discard(path)
        if not self._is_refresh_due:
            self._is_refresh_due = True
            asyncio.get_running_loop().call_later(_REFRESH_SECONDS, self._refresh)

    def _send(self, uri: str, found: list[types.Diagnostic], version: int | None) -> None:
        parameters = types.PublishDiagnosticsParams(uri, found, version)
        self.server.text_document_publish_diagnostics(parameters)

    def _refresh(self) -> None:
        self._is_refresh_due = False
        shown = [
            (each.progress, run.is_current, dict(run.by_check))
            for each in self._projects.values()
            for run in (each.cases, each.checks)
            if run.by_check or each.progress
        ]
        if shown == self._shown:
            return
        self._shown, able = shown, self.server.client_capabilities.workspace
        if able and able.code_lens and able.code_lens.refresh_support:
            self.server.workspace_code_lens_refresh(None)
        if able and able.inlay_hint and able.inlay_hint.refresh_support:
            self.server.workspace_inlay_hint_refresh(None)
