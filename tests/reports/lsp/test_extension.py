"""What `make extension` packs. Packing itself needs the network."""

import json
import re

from tests.support.editor import ROOT

FOLDER = ROOT / "editors"
MANIFEST = json.loads((FOLDER / "package.json").read_text())
CODE = (FOLDER / MANIFEST["main"]).read_text()


def test_it_declares_each_setting_command_and_package_that_it_uses():
    given = MANIFEST["contributes"]
    settings = {f"rulespec.{each}" for each in re.findall(r'settings\.get\("(\w+)"', CODE)}
    assert settings == given["configuration"]["properties"].keys()
    commands = re.findall(r'registerCommand\("(.*?)"', CODE)
    assert commands == [each["command"] for each in given["commands"]]
    required = set(re.findall(r'require\("([\w-]+)', CODE))
    assert required - {"child_process", "os", "path", "vscode"} == MANIFEST["dependencies"].keys()


def test_the_lock_file_fits_the_manifest_and_names_no_registry():
    packages = json.loads((FOLDER / "package-lock.json").read_text())["packages"]
    for key in ("dependencies", "devDependencies"):
        assert packages[""][key] == MANIFEST[key]
    assert not any("resolved" in each for each in packages.values())
