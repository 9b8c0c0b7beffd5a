"""Blocks embedded in a second by one worker, on each device that works here.

    python -m benchmarks.embedding ROOT [BLOCKS]

The blocks are an even sample of those that ROOT would have embedded. CQS_MODEL picks the model.
"""

import sys
from time import perf_counter, process_time

from cqs_lsp.api.host import Host
from cqs_lsp.api.search_service import SearchService
from cqs_lsp.search.embedding.jobs import cuda_problem, embedder_on
from cqs_lsp.search.embedding.model import Choice, find_model
from cqs_lsp.search.zones import EMBEDDED
from cqs_lsp.workspace.settings import Settings


def sample(analysis, count):
    corpus = analysis.service(SearchService).state.corpus(EMBEDDED)
    blocks = corpus.wants_vector.nonzero()[0].tolist()
    places = map(corpus.place, blocks[:: max(len(blocks) // count, 1)])
    cards = [p.catalog.text(p.path).cards([p.number])[0] for p in places]
    return len(blocks), [card.brief for card in cards] if corpus.large_catalogs else cards


def main(root, count="1000"):
    host = Host([root], "utf-8", is_lasting=False, settings={"model": "none"})
    total, cards = host.ask(lambda analysis: sample(analysis, int(count)))
    host.close()
    model = find_model(Choice.of(Settings()), quantized=True)
    print(f"{model.choice.name}: {len(cards):,} of {total:,} blocks")
    for device in "cpu", "cuda":
        if device == "cuda" and (problem := cuda_problem(model)):
            print(f"cuda: not run, because {problem}")
            continue
        embedder = embedder_on(model, device)
        embedder.documents(cards[: embedder.batch_size])  # the first run allocates
        wall, cpu = perf_counter(), process_time()
        embedder.documents(cards)
        wall, cpu = perf_counter() - wall, process_time() - cpu
        print(f"{device}: {len(cards) / wall:,.0f} a second; {len(cards) / cpu:,.0f} a CPU second")


if __name__ == "__main__":
    main(*sys.argv[1:3]) if sys.argv[1:] else sys.exit(__doc__)
