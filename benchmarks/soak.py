"""Edits and queries one server for a long time, and prints its memory as it goes.

python -m benchmarks.soak CORPUS or FOLDER [STEPS]
"""

import random
import sys

from benchmarks.measuring import megabytes, questions_for, scratch_copy
from tests.support.mutation import mutated
from tests.support.wire import Wire

OPEN_FILES = 8


def main(name, steps="2000"):
    chance = random.Random(0)
    with scratch_copy(name) as root, Wire() as wire:
        questions, opened = questions_for(root, 300), []
        wire.initialize(root)
        wire.command("cqs.status", wait=True)
        for step in range(1, int(steps) + 1):
            if step % 20 == 1:
                path = chance.choice([p for p in questions.files if p.as_uri() not in opened])
                text = path.read_text(errors="replace")
                opened.append(path.as_uri())
                wire.open(opened[-1], text)
            if len(opened) > OPEN_FILES:
                wire.notify("textDocument/didClose", {"textDocument": {"uri": opened.pop(0)}})
            edit = {"textDocument": {"uri": opened[-1], "version": step + 1}}
            edit["contentChanges"] = [{"text": mutated(text, chance)}]
            wire.notify("textDocument/didChange", edit)
            function = chance.choice(questions.functions)
            asked = function.at | {"context": {"includeDeclaration": True}}
            replies = [
                wire.ask("textDocument/hover", chance.choice(questions.uses).at),
                wire.ask("textDocument/references", asked),
                *[wire.command("cqs.search", query=function.name) for _ in range(step % 10 == 0)],
                *[wire.command("cqs.deadCode") for _ in range(step % 200 == 0)],
            ]
            assert all("result" in reply for reply in replies), replies
            wire.unasked.clear()
            if step % 200 == 0:
                print(f"{step:6} edits: {megabytes(wire.process.pid):5.0f} MB", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
