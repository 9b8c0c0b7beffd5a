"""The keys under which the workspace finds the files that define something."""

from cqs_lsp.facts.records import (
    ANONYMOUS,
    FILE_LOCAL,
    OUTLINED_ANYWHERE,
    Definition,
    Facts,
    Scope,
    Summary,
)

_NEVER_SHARED = frozenset({"parameter", "type_parameter", "label", "import"})
MIXING_KEY = "/"
"""A type with several bases."""


def definition_key(name: str) -> str:
    """Any definition that is not local to a function: members, and those of a module."""
    return name


def extension_key(name: str) -> str:
    """An extension block for a type of this name, or an extension function of this name."""
    return f"+{name}"


def namespace_member_key(namespace: str, name: str) -> str:
    return f"{namespace}/{name}"


def namespace_key(namespace: str) -> str:
    return f"{namespace}/"


def is_shared(definition: Definition, scope: Scope) -> bool:
    """Whether code outside the enclosing function could name it."""
    return (
        scope.kind not in ("function", "block")
        and definition.kind not in _NEVER_SHARED
        and not definition.flags & ANONYMOUS
    )


def in_namespace(definition: Definition, scope: Scope) -> bool:
    return (
        scope.namespace is not None
        and not definition.flags & FILE_LOCAL
        and is_shared(definition, scope)
    )


def summarise(facts: Facts) -> Summary:
    keys, inner_names = set(), set()
    scopes = facts.scopes
    for definition in facts.definitions:
        scope = scopes[definition.scope]
        if len(definition.bases) > 1:
            keys.add(MIXING_KEY)
        if definition.receiver:
            keys.add(extension_key(definition.name))
        if definition.kind != "extension" and is_shared(definition, scope):
            keys.add(definition_key(definition.name))
            if scope.namespace is not None and in_namespace(definition, scope):
                keys.add(namespace_member_key(scope.namespace, definition.name))
        elif definition.kind in OUTLINED_ANYWHERE:
            inner_names.add(definition.name)
    for namespace in {scope.namespace for scope in scopes if scope.kind != "class"}:
        while namespace:
            keys.add(namespace_key(namespace))
            namespace = namespace.rpartition(".")[0]
    words = "\n{}\n".format("\n".join(facts.names))
    return Summary(words, "\n".join(keys), "\n".join(inner_names))
