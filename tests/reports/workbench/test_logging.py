import logging
from contextlib import closing

from reports import serve


def test_the_calling_program_s_log_stays_open(tmp_path, monkeypatch):
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)
    (spec := tmp_path / "a.rules").write_text("players 1\nphase only by p1:\n    action stop: end")
    with closing(logging.FileHandler(tmp_path / "log")) as handler:
        serve(spec, port=0, browser=False)
        assert handler.stream and not handler.stream.closed
