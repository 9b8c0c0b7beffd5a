"""What the editors are shipped with stays in step with the server."""

import json
import tomllib

from cqs_lsp.languages.registry import ENTRIES
from cqs_lsp.workspace.settings import USER_ONLY, Settings
from tests.editors.harness import REPOSITORY


def test_the_extension_documents_each_setting_with_its_default():
    manifest = json.loads((REPOSITORY / "editors/vscode/package.json").read_text())
    documented = {
        key.removeprefix("cqs."): setting
        for key, setting in manifest["contributes"]["configuration"]["properties"].items()
        if key.startswith("cqs.")
    }
    served = Settings.model_json_schema()["properties"]
    assert {key: setting["default"] for key, setting in documented.items()} == {
        key: setting.get("default") for key, setting in served.items()
    }
    assert {key for key in documented if documented[key].get("scope") == "machine"} == USER_ONLY


def test_helix_sends_valid_settings_for_every_language():
    shipped = tomllib.loads((REPOSITORY / "editors/helix/languages.toml").read_text())
    settings = Settings.model_validate(shipped["language-server"]["cqs"]["config"])
    assert set(settings.navigation) >= {entry.name for entry in ENTRIES} - {"tsx"}
