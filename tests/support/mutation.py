"""Random damage to text, of the kinds that typing, merging and truncation do."""

import re

_WORD = re.compile(r"\w+")
_SCRAPS = [*"(){}[]<>\"'`.,;:=*&@#$\\\n\t é😀\f\u2028", "/*", "*/", "//", "->", "::", "=>", "    "]


def mutation(text, random):
    """A start, an end, and what replaces the text between them."""
    words = list(_WORD.finditer(text))
    lines = [0, *(match.end() for match in re.finditer("\n", text)), len(text)]
    at, line = random.randint(0, len(text)), random.randrange(len(lines) - 1)
    choice = random.random()
    if choice < 0.3 and words:
        return *random.choice(words).span(), random.choice(words)[0]
    if choice < 0.45:
        return lines[line], lines[line + 1], ""
    if choice < 0.6:
        place = random.choice(lines)
        return place, place, text[lines[line] : lines[line + 1]]
    if choice < 0.7:
        return lines[line], lines[line], "\n"
    if choice < 0.85:
        return at, at, random.choice(_SCRAPS)
    return at, min(at + random.choice([1, 2, 5, 30, 1 << 30]), len(text)), ""


def mutated(text, random):
    start, end, new = mutation(text, random)
    return text[:start] + new + text[end:]
