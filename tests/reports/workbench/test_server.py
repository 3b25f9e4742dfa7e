import gc
import json
import re
import signal
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest
from click.testing import CliRunner

from cli import main
from reports.workbench.files import ASSETS
from reports.workbench.server import MOST_BYTES, Server, listening, serve
from rulespec import InputError
from tests.support.tables import RACE, Sitting, served

JSON = {"Content-Type": "application/json"}
OUTSIDE = 'variant outside "Outside": set goal = 7\n'


def fetch(address, path, body=None, headers=JSON):
    connection = HTTPConnection(address.removeprefix("http://"))
    connection.request("GET" if body is None else "POST", path, body, headers)
    with connection.getresponse() as response:
        found = response.status, response.read().decode(), response.headers
    connection.close()
    return found


@pytest.fixture
def address(race):
    with served(Sitting(race).commands) as found:
        yield found


def test_only_its_own_page_is_answered(address):
    port = address.rpartition(":")[2]
    for own in ({}, {"Origin": address}, {"Host": f"localhost:{port}"}):
        assert "screen" in fetch(address, "/api/look", "{}", JSON | own)[1]
    strangers = [{"Host": f"example.test:{port}"}, {"Host": "127.0.0.1"}, {"Origin": "null"}]
    for other in [*strangers, {"Origin": "http://example.test"}, {"Origin": f"{address}0"}]:
        assert fetch(address, "/api/look", "{}", JSON | other)[0] == 403
        assert fetch(address, "/", None, other)[0] == 403
    assert fetch(address, "/api/look", "{}", {"Content-Type": "text/plain"})[0] == 415
    assert fetch(address, "/api/restart")[0] == 404


def test_only_the_pages_files_are_served_and_they_name_no_other_site(address):
    for name in ["", *ASSETS]:
        status, text, headers = fetch(address, f"/{name}")
        policy = headers["Content-Security-Policy"]
        assert status == 200 and "default-src 'none'" in policy and "unsafe" not in policy
        assert not re.search(r"https?://(?!www.w3.org/2000/svg)|innerHTML", text)
    for name in ("race.rules", "index.html", "../server.py", "table/%2e%2e/page.html"):
        assert fetch(address, f"/{name}")[0] == 404


def test_a_bad_request_is_refused_and_the_table_goes_on(address):
    assert fetch(address, "/api/look", " " * MOST_BYTES + "{}")[0] == 413
    bad = [("look", "[]"), ("look", "[" * 50_000), ("nothing", "{}"), ("view", '{"seat": 9}')]
    bad += [("pick", '{"stamp": 1}'), ("language", '{"lang": "../other.po"}'), ("open", "{}")]
    for command, body in bad:
        assert fetch(address, f"/api/{command}", body)[0] == 400
    assert fetch(address, "/api/look", "{}")[0] == 200


def replay(**more):
    return json.dumps({"format": 1, "game": "race", "players": 2, "plays": [{"steps": []}], **more})


def test_no_path_from_the_page_leads_out_of_the_folder(race):
    (outside := race.parents[1] / "outside.rules").write_text(OUTSIDE)
    race.with_name("link.rules").symlink_to(outside)
    race.with_name("inside.rules").write_text(OUTSIDE)
    table = Sitting(race)
    for name in (str(outside), "../outside.rules", "link.rules"):
        answers = (
            table.ask("upload", name="a.json", text=replay(**{"with": [name]})),
            table.ask("configure", players=2, seated=["human"], variants=[name]),
        )
        assert all("no file in its folder" in each["error"] for each in answers)
    rewrite = {"file": race.name, "line": 2, "old": ['game "Race"'], "new": ['game "Race"']}
    amendment = {"name": "a", "declaration": 'include "../outside.rules"', "rewrites": [rewrite]}
    refused = table.ask("upload", name="a.json", text=replay(amendment=amendment))
    assert "outside the spec's folder" in refused["error"]
    table.ask(
        "upload", name="a.json", text=replay(game=str(outside), **{"with": ["C:\\x\\inside.rules"]})
    )
    assert table.screen["title"] == "Race" and table.screen["rules"].endswith("inside.rules")


def test_no_link_or_include_leads_out_of_the_folder(race):
    (outside := race.parents[1] / "outside.json").write_text(replay(game="race.rules"))
    race.with_name("link.json").symlink_to(outside)
    race.with_name("own.json").write_text(outside.read_text())
    table = Sitting(race)
    assert [text for text, _ in table.ask("openings")["openings"][0][1]] == ["own.json"]
    outside.with_suffix(".rules").write_text(OUTSIDE)
    race.write_text(RACE + 'include "../outside.rules"\n')
    assert "outside the spec's folder" in table.ask("look")["screen"]["problem"]
    race.write_text(RACE)
    (edits := race.with_suffix(".faq.toml")).symlink_to(outside)
    assert "outside the spec's folder" in table.ask("faq")["error"]
    edits.unlink()
    race.with_suffix(".de.po").symlink_to(outside)
    with pytest.raises(InputError, match="outside the spec's folder"):
        Sitting(race, lang="de")


def test_python_serves_with_few_garbage_collections_and_then_as_before(race, monkeypatch):
    usual, during = gc.get_threshold(), []
    monkeypatch.setattr(Server, "run", lambda *_: during.append(gc.get_threshold()[0]))
    gc.set_threshold(700)
    try:
        serve(race, port=0, browser=False)
        assert (during, gc.get_threshold()[0]) == ([100_000], 700)
    finally:
        gc.set_threshold(*usual)


def test_a_busy_port_is_a_clear_error(race):
    with listening(0) as taken:
        host, port = taken.getsockname()
        result = CliRunner().invoke(main, ["serve", str(race), "--port", port, "--no-browser"])
    assert host == "127.0.0.1" and result.exit_code == 2
    assert "cannot use this port" in result.stderr and "--port 0" in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("agents", ["random", "trained:1000,human"])
def test_ctrl_c_closes_it_quietly_even_in_a_training(race, agents):
    command = [sys.executable, "-m", "cli", "serve", race, "--port", "0", "--no-browser"]
    with subprocess.Popen(
        [*command, "--agents", agents, "--seed", "1"],
        cwd=Path(__file__).parents[3],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        try:
            address = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
            thinking = HTTPConnection(address.removeprefix("http://"))
            thinking.request("POST", "/api/think", "{}", JSON)
            while True:
                progress = json.loads(fetch(address, "/api/poll", "{}")[1])["progress"]
                if progress or agents == "random":
                    break
            server.send_signal(signal.SIGINT)
            assert server.communicate(timeout=300) == ("", "") and server.returncode == 0
            thinking.close()
        finally:
            server.kill()
