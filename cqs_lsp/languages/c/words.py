"""The words of C and C++, and what macros' names look like."""

import re


def _words(listed: bytes) -> frozenset[bytes]:
    return frozenset(listed.split())


BUILTIN_TYPES = _words(
    b"void char short int long float double signed unsigned bool _Bool _Complex auto wchar_t"
    b" char8_t char16_t char32_t __int64 __int128"
)
SPECIFIERS = _words(
    b"const volatile restrict static extern inline register typedef virtual explicit friend"
    b" constexpr consteval constinit mutable thread_local _Thread_local _Noreturn _Atomic typename"
    b" __inline __inline__ __forceinline __restrict __restrict__ __thread __extension__ export"
)
TAGS = _words(b"struct union enum class")
STATEMENT_WORDS = _words(
    b"if else while for do switch case default return goto break continue sizeof alignof _Alignof"
    b" new delete throw try catch co_await co_return co_yield and or not xor typeid decltype"
    b" typeof __typeof__ __typeof noexcept requires concept static_assert _Static_assert _Generic"
    b" public protected private import module defined __try __except __finally"
)
OPENERS = _words(b"template namespace using")
KEYWORDS = (
    BUILTIN_TYPES
    | SPECIFIERS
    | TAGS
    | STATEMENT_WORDS
    | OPENERS
    | _words(b"operator this true false nullptr override final asm __VA_ARGS__ __VA_OPT__")
)

MACRO = rb"(?:_*[A-Z][A-Z0-9_]{2,}|__\w+|[A-Z]\w*_[A-Z][A-Z0-9_]{2,})\b"
looks_like_macro = re.compile(MACRO).fullmatch
is_decoration = re.compile(
    rb"API|EXPORT|IMPORT|EXTERN|PUBLIC|INLINE|CALL|DECL|DLL|ATTR|UNUSED|STATIC|CONST|^__|FAR$"
).search
"""Tells a macro that stands beside a type from one that is the type."""


def _nested(opening: bytes, inside: bytes, closing: bytes, depth: int) -> bytes:
    inner = b"|" + _nested(opening, inside, closing, depth - 1) if depth else b""
    return b"%s(?:%s++%s)*+%s" % (opening, inside, inner, closing)


PARENTHESES = _nested(rb"\(", rb"[^()]", rb"\)", 5)
ANGLES = _nested(rb"<", rb"[^<>;{}|]", rb">", 3)

_CPP_ONLY = re.compile(
    rb"::|\b(?:class\s+\w+\s*[^\s\w(]|namespace\s*\w*\s*\{|template\s*<|(?:public|private)\s*:"
    rb"|using\s+\w|virtual\s+\w|constexpr\s|operator\s*[=<(\[]|new\s+\w|nullptr\b|return \*this)"
    rb"|\)\s*const\b|\w& \w"
)


def is_surely_cpp(code: bytes | bytearray) -> bool:
    return _CPP_ONLY.search(code) is not None
