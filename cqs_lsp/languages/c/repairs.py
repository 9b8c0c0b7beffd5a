"""Blanks the macros that the grammar would misread, since they are never expanded.

Only a file's own text may be consulted, so macros are told by their spelling and their place.
What is blanked is handed on, and its words still count as uses.
"""

import re
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from cqs_lsp.languages.c import words as w
from cqs_lsp.languages.c.heads import HEAD, surplus_words
from cqs_lsp.languages.c.masking import BLANKS, Directive, Span, mask

Role = Literal["words", "line", "heading"]
_MACRO_USE = rb"%s(?:\s*%s)?" % (w.MACRO, w.PARENTHESES)
_LOOK_BACK = 2000

_ATTRIBUTE = re.compile(
    rb"(?=[_a\[])(?:\b(?:__attribute(?:__)?|__declspec|alignas|_Alignas|_Pragma|__pragma"
    rb"|(?:__)?asm(?:__)?(?:\s+\w+){0,2})\s*%s|\[\[[^\]\[;]*\]\])" % w.PARENTHESES
)
_FINAL = re.compile(rb"(?:class|struct)(?:\s+\w+){1,3}\s+(\w*(?:FINAL|SEALED))\s*[:{]")
_IN_TYPE_HEAD = re.compile(
    rb"(class|struct|union|enum)\s+((?:%s\s+)+)(?!final\b)[\w:]+\s*(?:%s\s*)?(?:final\s*)?([{:;])"
    % (_MACRO_USE, w.ANGLES)
)
_AFTER_PARAMETERS = re.compile(
    rb"\)(?:\s*+(?:const(?:\s*&)?|noexcept|override|final)){0,4}+((?:\s*+%s){1,6})\s*+"
    rb"(?=[;{,]|=[^=]|:[^:]|->|override\b|final\b|const\b|noexcept\b)" % _MACRO_USE
)
_AFTER_ARRAY = re.compile(rb"\]\s*+(%s)\s*[;=]" % _MACRO_USE)
_BEFORE_STAR = re.compile(rb"\((\s*%s)\s*\*\s*\w+\s*\)\s*\(" % w.MACRO)
_TYPE_MACRO = re.compile(rb"_[A-Z]++(\(\w++\)) \*+[\w)]")
_OLD_PROTOTYPE = re.compile(rb"\s([A-Z_]++\s*+\()\s*+%s\s*+(\))\s*;" % w.PARENTHESES)
_NAMELESS_DEFAULT = re.compile(rb"[*&]( )=[^=]")
_THROUGH_MEMBER_POINTER = re.compile(rb"->\*")
_TAKES_TYPE = re.compile(
    rb"[(,]\s*(?:%s|const|struct)\b[\w\s*&]*[,)]" % b"|".join(sorted(w.BUILTIN_TYPES))
)
_HOLDS_FUNCTION = re.compile(rb"\(\s*(?:\w++[\s*]++)++\w++\s*%s\s*\)\Z" % w.PARENTHESES)
_CLASS_NAME = re.compile(rb"(?:class|struct)\s+(\w+)\s*(?:final\s*)?[{:]")
_MEMBER_POINTER = re.compile(rb"[\s(]((?:\w++(?:%s)?::)++)\s*\*" % w.ANGLES)
_NEW_POINTERS = re.compile(rb"new\s[\w:\s]++(\*+)\s*\[")
_NEW_CONSTANT = re.compile(rb"new\s+(const)\s")
_INLINE_CONVERSION = re.compile(rb"(inline)\s+[\w:<>, ]+::operator\s+\w")
_AFTER_NAMESPACE = re.compile(rb"namespace\s+\w+\s+(%s)\s*\{" % _MACRO_USE)
_STARTS_STATEMENT = re.compile(
    rb"[\n;{}][ \t]*+(?:(?:extern|static|typedef|inline|const)[ \t]+)*+"
    rb"(%s|[A-Z]{4,}_\w+|\w*(?:[fF]or_?[eE]ach|FOR_?EACH)\w*)"
    rb"(?:[ \t]*(%s))?(?=(\s*+)([\w{}~*;]|\Z))" % (w.MACRO, w.PARENTHESES)
)
_ONE_NAME = re.compile(rb"[\s*]*+(?:\w++::)*+(\w++)\s*+([(;=,\[])")
_NOT_A_NEW_STATEMENT = re.compile(rb"(?:const|noexcept|override|try)\s*[{;:]|\*")
_PLAIN_BLOCK_HEAD = re.compile(rb"[\n;{}][ \t]++(\w++)[ \t]*+%s(\s)\s*+\{" % w.PARENTHESES)
_TYPE_ARGUMENT = re.compile(
    rb"[(,]\s*+(?=\w++[\s*])"
    rb"((?:(?:const|volatile|struct|union|enum|unsigned|signed|long)\s++)*+)"
    rb"\w++\s*+(\**+)\s*+(?=[,)])"
)
_KEYWORD_AS_NAME = re.compile(
    rb"\W(new|class|this|template|delete|private|public|namespace|virtual|operator|try)"
    rb"(?=\s*(?:[;,\[)]|->|=[^(=]))"
)
_INFERRED = re.compile(rb"auto(?<!\w....)(?=\s+\w+\s*=)")
_IN_LIST = re.compile(rb"(?:,|(?:enum\b[^;{}]*|=\s*)\{)\Z")
_LAST_WORD = re.compile(rb"(?<!\w)\w*+\Z")


class Blanked(NamedTuple):
    at: int
    text: bytes
    role: Role = "words"  # a "line" stands for whole declarations; a "heading" precedes a block


class Prepared(NamedTuple):
    text: bytes
    directives: list[Directive]
    blanked: list[Blanked]
    inactive: list[Span]
    is_cpp: bool


@lru_cache(maxsize=2)  # the parser and then the lowering ask for the same file
def prepared(source: bytes, may_be_cpp: bool) -> Prepared:
    masked = mask(source, may_be_cpp)
    repairs = Repairs(masked.text, masked.is_cpp)
    repairs.apply()
    if not may_be_cpp:  # the grammar of C knows `auto` only as a storage class
        masked.text[:] = _INFERRED.sub(b"void", masked.text)
    elif not repairs.is_cpp:
        repairs.free_keywords()
    blanked = repairs.blanked + [Blanked(*branch) for branch in masked.dropped]
    text = bytes(masked.text)
    return Prepared(text, masked.directives, sorted(blanked), masked.inactive, masked.is_cpp)


class Repairs:
    def __init__(self, text: bytearray, is_cpp: bool) -> None:
        self.text = text
        self.is_cpp = is_cpp
        self.blanked: list[Blanked] = []

    def apply(self) -> None:
        for match in self._all(_ATTRIBUTE):
            self._blank(*match.span())
        for match in self._all(_FINAL):
            self._blank(*match.span(1))
        for match in self._all(_IN_TYPE_HEAD):
            if match[3] != b";" or match[1] == b"class":
                self._blank(*match.span(2))
        in_cpp = (
            _AFTER_NAMESPACE,
            _MEMBER_POINTER,
            _NEW_POINTERS,
            _NEW_CONSTANT,
            _INLINE_CONVERSION,
        )
        for pattern in (_AFTER_ARRAY, _BEFORE_STAR, _TYPE_MACRO, *in_cpp * self.is_cpp):
            for match in self._all(pattern):
                self._blank(*match.span(1))
        for match in self._all(_OLD_PROTOTYPE) if b"((" in self.text else ():
            self._unwrap_parameters(match)
        if self.is_cpp:
            self._work_around_grammar()
        for match in self._all(_STARTS_STATEMENT):
            self._leading_macro(match)
        for match in self._all(_AFTER_PARAMETERS):
            if self._closes_parameters(match.start()):
                self._blank(*match.span(1))
        for match in self._all(HEAD):
            for start, end in surplus_words(match[0]):
                self._blank(match.start() + start, match.start() + end)
        for match in self._all(_TYPE_ARGUMENT):
            if (match[1] or match[2]) and self._is_in_call(match.start()):
                self._blank(*match.span(1))
                self._blank(*match.span(2))
        for match in () if self.is_cpp else self._all(_PLAIN_BLOCK_HEAD):
            if match[1] not in w.KEYWORDS and self._before(match.start(1)) in b";{})":
                self.text[match.start(2)] = ord(";")

    def free_keywords(self) -> None:
        """A C header may use C++'s keywords as names. Names are read from the source anyway."""
        declares_this = b"*this" in self.text or b"* this" in self.text
        for match in self._all(_KEYWORD_AS_NAME):
            if declares_this if match[1] == b"this" else self._before(match.start(1)) != b"=":
                self.text[match.start(1)] = ord("_")

    def _unwrap_parameters(self, match: re.Match[bytes]) -> None:
        """`int f OF((int a));`"""
        word = self._word_before(match.start(1))
        ends_pointer = self._before(match.start(1)) == b")" and self.text.startswith(
            b"(*", self._opening(self.text.rfind(b")", 0, match.start(1)))
        )
        if ends_pointer or (word and word not in w.KEYWORDS):
            self._blank(*match.span(1))
            self._blank(*match.span(2))

    def _work_around_grammar(self) -> None:
        for match in self._all(_NAMELESS_DEFAULT):
            self.text[match.start(1)] = ord("_")
        for match in self._all(_THROUGH_MEMBER_POINTER):
            self.text[slice(*match.span())] = b" , "

    @cached_property
    def _classes(self) -> set[bytes]:
        return set(_CLASS_NAME.findall(bytes(self.text))) if self.is_cpp else set()

    def _all(self, pattern: re.Pattern[bytes]) -> list[re.Match[bytes]]:
        return list(pattern.finditer(bytes(self.text)))

    def _blank(self, start: int, end: int, role: Role = "words") -> None:
        found = bytes(self.text[start:end])
        if found.strip(b"*() ") and found.strip() not in w.KEYWORDS:
            self.blanked.append(Blanked(start, found, role))
        self.text[start:end] = found.translate(BLANKS)

    def _leading_macro(self, match: re.Match[bytes]) -> None:
        name, arguments, gap, following = match.groups()
        start, end, text = match.start(1), match.start(3), self.text
        before, has_specifiers = self._before(start), match[0][1:].lstrip()[:1] != name[:1]
        opens = before in b";{}:" or has_specifiers or (before in b">," and b"\n" in gap)
        if not opens or name in w.KEYWORDS or text[start] == ord(" "):
            return
        is_outermost = text[match.start()] == 10 and text[match.start() + 1] not in b" \t"
        if following in (b"{", b";"):
            if arguments and not has_specifiers and name not in self._classes:
                self._whole_macro(match, is_outermost)
            return
        one_name = _ONE_NAME.match(match.string, end)
        if one_name and (one_name[1] in w.KEYWORDS or w.looks_like_macro(one_name[1])):
            one_name = one_name if b"\n" not in gap and one_name[1] not in w.KEYWORDS else None
        if one_name and one_name[2] == b"(" and one_name[1] in self._classes:
            self._blank(start, end)  # before a constructor
        elif one_name and (b"\n" not in gap or has_specifiers or is_outermost):
            if arguments:
                is_function = one_name[2] == b"("
                wraps = w.is_decoration(name) or (is_outermost and is_function)
                self._macro_as_type(match, bool(wraps) and b"," not in arguments, is_function)
        elif _NOT_A_NEW_STATEMENT.match(text, match.start(4)):
            return
        elif arguments or following == b"~":
            self._blank(start, end)
        elif not has_specifiers and (b"\n" in gap or not following):
            if following != b"}" or not _IN_LIST.search(self._preceding(start)):
                self._blank(start, end, "line")

    def _macro_as_type(self, match: re.Match[bytes], wraps: bool, is_function: bool) -> None:
        """`API(int) f(void);`, `LIST_OF(Item) *items;` or `FOR_EACH(x) visit(x);`."""
        start, (opening, end) = match.start(1), match.span(2)
        if wraps:
            self._blank(start, opening + 1)
            self._blank(end - 1, end)
        else:
            self._blank(start if is_function and self.text[start - 1] != 10 else opening, end)

    def _whole_macro(self, match: re.Match[bytes], is_outermost: bool) -> None:
        """One that makes a statement or a declaration, or that heads a block."""
        start, end = match.start(1), match.end(2)
        if is_outermost and _HOLDS_FUNCTION.match(match[2]):
            self._macro_as_type(match, wraps=True, is_function=True)
        elif match[4] == b"{":
            if (
                is_outermost
                or not self.is_cpp
                or not match[1].endswith(b"_METHOD")
                or b"," in match[2]
            ):
                self._blank(start, end, "heading")
        elif (is_outermost or self.is_cpp) and _TAKES_TYPE.search(match[2]):
            self._blank(start, end)

    def _closes_parameters(self, closing: int) -> bool:
        opening = self._opening(closing)
        if self._before(opening) == b")":  # a pointer to a function, or a cast after another
            inner = self._opening(self.text.rfind(b")", 0, opening))
            return self.text[inner + 1 : opening].lstrip().startswith(b"*") or (
                self._word_before(inner) == b"operator"
            )
        word = self._word_before(opening)
        is_operator = b"operator" in self.text[max(opening - 12, 0) : opening]
        is_name = bool(word) and word not in w.KEYWORDS and b"each" not in word.lower()
        return is_name or is_operator or word == b"noexcept"

    def _is_in_call(self, at: int) -> bool:
        """As opposed to the parameters of a prototype, or a cast."""
        opening = at if self.text[at] == ord("(") else self._opening(at)
        callee = self._word_before(opening)
        if not callee or callee in w.KEYWORDS:
            return False
        start = self.text.rfind(callee, 0, opening)
        before = self._before(start)
        if before in b";{})":
            return not self.is_cpp and self.text[start - 1] != 10 and before != b""
        return before in b"=(,!?+-/|[" or self._word_before(start) in (b"return", b"else")

    def _opening(self, at: int) -> int:
        """The parenthesis that is still open at an offset; 0 if none is near."""
        text, floor, depth = self.text, max(at - _LOOK_BACK, 0), 1
        while depth and (opening := text.rfind(b"(", floor, at)) >= 0:
            depth += text.count(b")", opening, at) - 1
            at = opening
        return 0 if depth else at

    def _preceding(self, at: int) -> bytes:
        near = self.text[max(at - 80, 0) : at].rstrip()
        return bytes(near or self.text[max(at - 20 * _LOOK_BACK, 0) : at].rstrip()[-80:])

    def _before(self, at: int) -> bytes:
        return self._preceding(at)[-1:]

    def _word_before(self, at: int) -> bytes:
        found = _LAST_WORD.search(self._preceding(at))
        return found[0] if found else b""
