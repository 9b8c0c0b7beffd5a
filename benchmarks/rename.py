"""Renames random symbols in a copy of a project, one at a time, and runs its tests after each.

    python benchmarks/rename.py FOLDER --under src --count 20 -- pytest -q

Renames are made as for an editor that cannot ask for confirmation, so any doubt is a refusal.
"""

import argparse
import random
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from cqs_lsp.api.errors import UserError
from cqs_lsp.api.host import Host
from cqs_lsp.api.rename import ClientCan, rename
from cqs_lsp.resolve.definitions import meaning_at
from cqs_lsp.resolve.naming import is_outlined
from cqs_lsp.text.paths import spelled_path


def places(analysis, under):
    return [
        (unit.path, symbol.definition.at, symbol.name)
        for unit in analysis.resolver.all_units()
        if analysis.workspace.relative(unit.path).startswith(under)
        for symbol in map(unit.symbol, range(1, len(unit.definitions)))
        if is_outlined(symbol)
    ]


def edits(analysis, path, at, name):
    unit = analysis.resolver.unit(path)
    meaning = meaning_at(analysis.resolver, unit, at)
    return rename(analysis, unit, meaning, f"{name}Renamed", ClientCan(False, False))["changes"]


def outcome(changes, command, root):
    originals = {}
    for uri, file_edits in changes.items():
        path = Path(spelled_path(uri))
        originals[path] = path.read_bytes()
        lines = originals[path].splitlines(keepends=True)
        for edit in reversed(file_edits):
            start, end = edit["range"]["start"], edit["range"]["end"]
            line = lines[start["line"]]
            around = line[: start["character"]], line[end["character"] :]
            lines[start["line"]] = edit["newText"].encode().join(around)
        path.write_bytes(b"".join(lines))
    failed = subprocess.run(command, cwd=root, capture_output=True).returncode
    for path, content in originals.items():
        path.write_bytes(content)
    return "BROKE" if failed else "passed"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("command", nargs="+")
    parser.add_argument("--under", default="")
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(options.folder, f"{scratch}/project")
        assert outcome({}, options.command, root) == "passed", "the tests fail before any rename"
        host, counts = Host([root], "utf-8", is_lasting=False), Counter()
        candidates = host.ask(lambda analysis: places(analysis, options.under))
        for place in random.Random(options.seed).sample(candidates, options.count):
            try:
                changes = host.ask(lambda analysis, place=place: edits(analysis, *place))
                result, detail = outcome(changes, options.command, root), f"{len(changes)} files"
            except UserError as refusal:
                result, detail = "refused", str(refusal)[:120]
            counts[result] += 1
            print(f"{result:8} {Path(place[0]).name}:{place[2]}  {detail}", flush=True)
        host.close()
    print(dict(counts))


if __name__ == "__main__":
    main()
