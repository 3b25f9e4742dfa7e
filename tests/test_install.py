"""Installs as a user would, with pip's own settings for finding the dependencies."""

import json
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from zipfile import ZipFile

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
PACKAGES = ["engines", "properties", "reports", "rulespec", "variants"]
GAME = ["barnyard-roundup", "--players", "2"]
CLEAN = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}


def run(*command, cwd=None, env=CLEAN):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of the files as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("source")
    for name in PACKAGES:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in (".gitignore", "LICENSE", "README.md", "cli.py", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "All"]):
        run("git", *command, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, source)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture
def programs(origin, request, source, tmp_path):
    """The folder of programs of a new environment that holds only rulespec and what it needs."""
    target = request.getfixturevalue("wheel") if origin == "wheel" else f"git+{source.as_uri()}"
    venv.create(folder := tmp_path / "environment", symlinks=True)
    python = folder / "bin" / "python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", target)
    (installed,) = folder.glob("lib/*/site-packages")
    assert files_in(installed) == files_in(source)
    yield python.parent
    shutil.rmtree(folder)


def files_in(folder):
    paths = (path for name in PACKAGES for path in (folder / name).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix() for path in [folder / "cli.py", *paths]}


def test_the_wheel_holds_every_file_and_nothing_else(source, wheel):
    held = {name for name in ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert held == files_in(source)
    assert {".rules", ".csv", ".map", ".h", ".html", ".po"} <= {Path(name).suffix for name in held}


# Both origins install the same files, so each need try only one of the engines.
@pytest.mark.parametrize(("origin", "engine"), [("wheel", "native"), ("git", "reference")])
def test_it_works_among_a_users_own_files_with_or_without_a_compiler(programs, engine, tmp_path):
    desk = tmp_path / "desk"
    for name in ("cli.py", "engines/__init__.py", "variants/__init__.py"):
        (desk / name).parent.mkdir(parents=True, exist_ok=True)
        (desk / name).write_text(f"raise SystemExit('{name} is not part of rulespec')\n")
    env = CLEAN | {"RULESPEC_CACHE": str(tmp_path / "cache")}
    if engine == "reference":
        env = {name: value for name, value in env.items() if name != "CC"} | {"PATH": str(programs)}

    def rulespec(*arguments):
        return run(programs / "rulespec", *arguments, cwd=desk, env=env)

    # The new game has several player counts, so worker processes must find the right modules too.
    rulespec("new", "mine")
    for game in (GAME, ["mine.rules"]):
        done = rulespec("check", *game, "--only", "conserve", "--jobs", "2", "--json")
        assert {each["verdict"] for each in json.loads(done.stdout)["checks"]} == {"proved"}

    quick = ["--games", "2", "--jobs", "2"]
    alone = ["--skill-games", "0", "--budget", "0", "--json"]
    done = rulespec("compare", *GAME, "--with", "gentle_crows", *quick, *alone)
    variant = json.loads(done.stdout)["variant"]
    assert (variant["games"], variant["engine"]) == (2, engine)
    assert ("compiler" in done.stderr) == (engine == "reference")

    rulespec("faq", *GAME, *quick, "--lang", "zh-TW", "-o", "faq.html")
    assert 'lang="zh-TW"' in (desk / "faq.html").read_text(encoding="utf-8")
