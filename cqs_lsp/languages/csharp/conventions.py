"""C#'s tests (xUnit, NUnit, MSTest, TUnit), entry points and public API."""

import re
from collections.abc import Sequence

from cqs_lsp.facts.records import EXPORTED, PRIVATE, TYPE_KINDS
from cqs_lsp.languages.conventions import Conventions, Declared
from cqs_lsp.languages.csharp.functions import ABSTRACT, STORED
from cqs_lsp.languages.csharp.projects import project_text
from cqs_lsp.languages.language import Project

_APPLICATION = re.compile(
    r"<OutputType>\s*(?:Win)?Exe\b|Microsoft\.NET\.Sdk\.(?:Web|Worker|BlazorWebAssembly)"
    r"|Microsoft\.NET\.Test\.Sdk",
    re.IGNORECASE,
)
# Markup or a generator holds the other half of these, and may use their private members.
_HALF_OF_A_CLASS = re.compile(r"\.(?:a?xaml|razor|cshtml|as[pcm]x|designer|g|generated)\.cs$", re.I)
# Frameworks scan an assembly for these, and call their public methods by name.
_ROUTED = re.compile(r"\w*Controller(?:Base)?|\w*ViewComponent|PageModel|Hub")
_SCANNED = re.compile(
    r"Migration|ModelSnapshot|IEntityTypeConfiguration|IDesignTimeDbContextFactory|Profile"
    r"|AbstractValidator|I(?:Request|Notification)Handler|IConsumer|ComponentBase|TagHelper"
    r"|MonoBehaviour|ScriptableObject|Editor(?:Window)?"
)
_UNITY_MESSAGE = re.compile(r"Awake|Start|Reset|(?:Fixed|Late)?Update|On[A-Z]\w+")


class CSharpConventions(Conventions):
    runner = "dotnet test"
    test_separator = "|"
    test_files = re.compile(
        r"(?:^|[/.])(?:tests?|specs|[A-Z]\w*Tests|Tests?|Specs)/|[a-z\d]Tests?\.cs$"
    )
    set_up_names = frozenset({"InitializeAsync", "Dispose", "DisposeAsync"})
    set_up_decorators = frozenset(
        {"SetUp", "TearDown", "OneTimeSetUp", "OneTimeTearDown", "Before", "After"}
        | {f"{a}{b}" for a in ("Test", "Class", "Assembly") for b in ("Initialize", "Cleanup")}
    )
    framework_files = re.compile(r"(?:^|/)Migrations/")
    special_methods = re.compile(
        r"Dispose(?:Async)?|Get(?:Async)?Enumerator|MoveNext(?:Async)?|Current|Deconstruct"
        r"|GetAwaiter|GetResult|IsCompleted|(?:Unsafe)?OnCompleted|GetPinnableReference"
        r"|Equals|GetHashCode|ToString|PrintMembers|Invoke(?:Async)?|ShouldSerialize\w+"
        r"|DebuggerDisplay|ObjectIdForDebugger|SetStateMachine|Await(?:Unsafe)?OnCompleted"
    )
    inert_decorators = frozenset(
        {"Obsolete", "Flags", "Serializable", "AttributeUsage", "MethodImpl", "Conditional", "Pure"}
        | {"DebuggerStepThrough", "DebuggerHidden", "DebuggerNonUserCode", "DebuggerBrowsable"}
        | {"SuppressMessage", "EditorBrowsable", "CLSCompliant", "ExcludeFromCodeCoverage"}
        | {"NotNull", "MaybeNull", "AllowNull", "NotNullIfNotNull", "MemberNotNull"}
        | {"DoesNotReturn", "ThreadStatic", "DllImport", "LibraryImport", "GeneratedRegex"}
    )
    inert_bases = frozenset(
        {"Exception", "Attribute", "EventArgs", "Enum", "IDisposable", "IAsyncDisposable"}
        | {"IEnumerable", "IAsyncEnumerable", "IEquatable"}
    )
    reflection_words = frozenset({"GetMethod", "GetProperty", "GetField", "InvokeMember"})
    reflection = re.compile(rb"\b(?:GetMethod|GetProperty|GetField|InvokeMember)\(")
    comments_and_strings = re.compile(
        rb'(?P<comment>//.*|/\*(?s:.*?)\*/)|"""(?s:.*?)"""|@\$?"(?:[^"]|"")*"'
        rb"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
    )

    def test_arguments(self, test: Declared) -> Sequence[str]:
        """By a part of the name, since a runner adds each case's arguments to it."""
        types = "+".join([d.name for d in test.around() if d.kind in TYPE_KINDS][::-1])
        name = ".".join(filter(None, (test.namespace, types, test.name)))
        if test.owner and test.owner.definition.flags & ABSTRACT:
            name = f".{test.name}"  # it runs under the name of each class that inherits it
        return ["--filter", f"FullyQualifiedName~{name}"]

    def is_entry(self, declared: Declared) -> bool:
        definition, owner = declared.definition, declared.owner
        if super().is_entry(declared) or _HALF_OF_A_CLASS.search(declared.path):
            return True
        if definition.kind == "class":
            return _is_routed(declared) or any(map(_SCANNED.fullmatch, declared.bases))
        return owner is not None and _is_routed(owner) and bool(definition.flags & EXPORTED)

    def is_special(self, declared: Declared) -> bool:
        flags, owner = declared.definition.flags, declared.owner
        if flags & (STORED | PRIVATE) == STORED:
            return True  # serialisers and binders read it with no attribute to say so
        if owner is not None and owner.bases and _UNITY_MESSAGE.fullmatch(declared.name):
            return any(name.startswith("Unity") for name in declared.facts.names)
        return super().is_special(declared)

    def is_library(self, path: str, project: Project) -> bool | None:
        text = project_text(path, project)
        return not _APPLICATION.search(text) if text else None


def _is_routed(type_: Declared) -> bool:
    return type_.name == "Startup" or any(map(_ROUTED.fullmatch, type_.bases))


CONVENTIONS = CSharpConventions()
