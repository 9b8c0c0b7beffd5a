"""Fits a rendered result into a token budget. A block of code is whole or absent."""

from cqs_lsp.api.rendering import Rendered, Section, without_controls
from cqs_lsp.search.budgets import estimate_tokens


def fitted(rendered: Rendered, tokens: int) -> str:
    """Sections share the budget: what a short one leaves goes to the longer ones."""
    sections = rendered.sections
    texts: dict[int, list[str]] = {}
    by_length = sorted(range(len(sections)), key=lambda number: len(sections[number].entries))
    for done, number in enumerate(by_length):
        texts[number] = _section(sections[number], tokens // (len(sections) - done))
        tokens -= sum(map(estimate_tokens, texts[number]))
    lines = [line for number in sorted(texts) for line in texts[number]] or ["Nothing was found."]
    return "\n".join([*lines, *(f"[{without_controls(notice)}]" for notice in rendered.notices)])


def _section(section: Section, tokens: int) -> list[str]:
    """Every entry's line comes before any code, which `read` can fetch."""
    lines: list[str] = []
    for entry in section.entries:
        line = ": ".join(filter(None, (entry.place, entry.text)))
        if (cost := estimate_tokens(f"{line}\n")) > tokens:
            break
        tokens -= cost
        lines.append(line)
    bare = 0
    for number, entry in enumerate(section.entries[: len(lines)]):
        if not entry.code:
            continue
        cost = estimate_tokens(entry.code)
        if cost <= tokens or not entry.place:  # `read` has kept to the budget itself
            tokens -= cost
            lines[number] = f"{lines[number]}\n{entry.code}\n".lstrip("\n")
        else:
            bare += 1
    if cut := len(section.entries) - len(lines):
        lines.append(f"[cut: {cut} more; narrow the question or raise maxTokens]")
    if bare:
        lines.append(f"[cut: the code of {bare} of these; use read or raise maxTokens]")
    return [f"## {section.title}", *lines] if section.title else lines
