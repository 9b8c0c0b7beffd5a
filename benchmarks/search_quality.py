"""How often search finds the labelled answer, and what each ranking signal adds.

    python -m benchmarks.search_quality ROOT LABELS [ROOT LABELS ...]

LABELS has a JSON object a line: {"query", "targets": [{"path", "start", "end"}]}, with lines
counted from 0. Those in benchmarks/queries are model-labelled.
"""

import json
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from cqs_lsp import Repository
from cqs_lsp.search import ranking


def is_answer(found, target):
    """It overlaps the target and is not much longer than it."""
    start, end = found["range"]["start"]["line"], found["range"]["end"]["line"]
    overlaps = start <= target["end"] and target["start"] <= end
    is_short = end - start < max(100, target["end"] - target["start"] + 21)
    return found["path"] == target["path"] and overlaps and is_short


def reciprocal_ranks(repository, labels, options):
    for label in labels:
        results = repository.search(label["query"], remember=False, **options)
        answers = (any(is_answer(found, t) for t in label["targets"]) for found in results)
        yield next((1 / rank for rank, is_hit in enumerate(answers, 1) if is_hit), 0)


def variants():
    """Each one's title, search options and changed weights."""
    yield "default", {}, {}
    for signal in sorted(ranking.WEIGHTS.keys() - {"meaning", "path"}):
        yield f"without {signal}", {}, {signal: 0}
    for mode in "keyword", "semantic":
        yield f"mode {mode}", {"mode": mode}, {}
    for ranker in "bm25", "tfidf":
        yield f"ranker {ranker}", {"ranker": ranker}, {}


def main(arguments):
    if not arguments or len(arguments) % 2:
        sys.exit(__doc__)
    with ExitStack() as stack:
        projects = []
        for root, labels in zip(arguments[::2], arguments[1::2], strict=True):
            repository = stack.enter_context(Repository(root))
            repository.command("cqs.status", wait=True)
            projects.append((repository, [*map(json.loads, Path(labels).read_text().splitlines())]))
        names = [Path(root).name for root in arguments[::2]]
        print("| MRR@10 |", " | ".join([*names, "mean", "top 5"]), "|")
        print("|---" * (len(names) + 3) + "|")
        for title, options, weights in variants():
            with patch.dict(ranking.WEIGHTS, weights):
                ranks = [list(reciprocal_ranks(*project, options)) for project in projects]
            each = list(map(mean, ranks))
            top_five = mean(mean(rank >= 1 / 5 for rank in some) for some in ranks)
            figures = (f"{figure:.3f}" for figure in (*each, mean(each), top_five))
            print(f"| {title} |", " | ".join(figures), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
