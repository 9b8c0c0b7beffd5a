"""Results in the forms that other tools read. Each function needs only a command's result."""

from itertools import pairwise
from typing import Any

from cqs_lsp import __version__

Json = dict[str, Any]
MOST_DRAWN = 60
_SARIF_LEVELS = {"high": "warning", "medium": "warning", "low": "note"}


def runner_arguments(impact: Json) -> dict[str, list[list[str]]]:
    """For each runner, the arguments of each run that it needs to cover the tests."""
    from cqs_lsp.languages.conventions import conventions_for

    by_runner: dict[str, list[Json]] = {}
    for test in impact["tests"]:
        by_runner.setdefault(test["runner"], []).append(test)
    return {
        runner: conventions_for(tests[0]["language"]).command_lines(
            [run for t in tests for run in (t["arguments"], *t["alsoRun"])]
        )
        for runner, tests in by_runner.items()
    }


def mermaid(result: Json) -> str:
    """Of an impact or a trace. Arrows go from caller to callee; dotted ones are guesses."""
    if "paths" in result:
        chains = [(path["steps"], path["certainty"]) for path in result["paths"]]
    else:  # tests and callers take turns, so that neither crowds the other out
        ranked = [*enumerate(result["callers"]), *enumerate(result["tests"])]
        chains = [([changed], "resolved") for changed in result["changed"]]
        chains += [(one["via"], one["certainty"]) for _, one in sorted(ranked, key=lambda r: r[0])]
    nodes: dict[object, tuple[str, Json]] = {}
    arrows: dict[tuple[str, str], bool] = {}
    left_out = 0
    for chain, certainty in chains:
        if nodes and len(nodes.keys() | map(_identity, chain)) > MOST_DRAWN:
            left_out += 1
            continue
        ids = [nodes.setdefault(_identity(step), (f"n{len(nodes)}", step))[0] for step in chain]
        for arrow in pairwise(ids):
            arrows[arrow] = arrows.get(arrow, False) or certainty == "resolved"
    tests = set(map(_identity, result.get("tests", ())))
    changed = set(map(_identity, result.get("changed", ())))
    lines = ["flowchart LR"]
    for key, (name, item) in nodes.items():
        shape = '(["{}"])' if key in tests else '[["{}"]]' if key in changed else '["{}"]'
        lines.append(f"  {name}{shape.format(_escaped(_full_name(item)))}")
    lines += [
        f"  {a} {'-->' if is_certain else '-.->'} {b}" for (a, b), is_certain in arrows.items()
    ]
    lines += [f'  more["and {left_out} more"]'] * (left_out > 0)
    return "\n".join(lines) + "\n"


def sarif(dead: Json, root_uri: str) -> Json:
    """Of dead code. Columns are in UTF-16 units, which is SARIF's default and ours."""
    base = root_uri.rstrip("/") + "/"
    rule = {"id": "dead-code", "shortDescription": {"text": "No entry point reaches this code."}}
    notices = [{"level": "warning", "message": {"text": w}} for w in dead.get("warnings", ())]
    run = {
        "tool": {"driver": {"name": "cqs-lsp", "version": __version__, "rules": [rule]}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "originalUriBaseIds": {"SRCROOT": {"uri": base}},
        "columnKind": "utf16CodeUnits",
        "results": [_sarif_result(item, base) for item in dead["results"]],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _sarif_result(item: Json, base: str) -> Json:
    start, end = item["selectionRange"]["start"], item["range"]["end"]
    artifact = {"uri": item["uri"]}
    if item["uri"].startswith(base):
        artifact = {"uri": item["uri"].removeprefix(base), "uriBaseId": "SRCROOT"}
    region = {
        "startLine": start["line"] + 1,
        "startColumn": start["character"] + 1,
        "endLine": end["line"] + 1,
        "endColumn": end["character"] + 1,
    }
    return {
        "ruleId": "dead-code",
        "level": _SARIF_LEVELS[item["confidence"]],
        "message": {"text": f"{_full_name(item)}: {item['reason']}"},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        "partialFingerprints": {"definition/v1": f"{artifact['uri']}:{_full_name(item)}"},
        "properties": {"confidence": item["confidence"]},
    }


def _identity(item: Json) -> object:
    return item["uri"], item["name"], *item["selectionRange"]["start"].values()


def _full_name(item: Json) -> str:
    return ".".join(filter(None, (item["container"], item["name"])))


def _escaped(label: str) -> str:
    return "".join(c if c.isalnum() or c in " .-_" else f"#{ord(c)};" for c in label)
