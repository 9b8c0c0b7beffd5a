"""All that navigation and the graph say about a workspace, in a form that can be compared."""

from cqs_lsp.api import navigation
from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.graph_service import GraphService
from cqs_lsp.resolve.definitions import meaning_at


def snapshot(analysis):
    return navigation_snapshot(analysis) | graph_snapshot(analysis)


def graph_snapshot(analysis):
    """Each file's edges and marks."""
    graph, answers = analysis.service(GraphService).current().network.graph, {}
    for path, drawing in zip(graph.paths, graph.drawings, strict=True):
        vertices = memoryview(drawing.vertices).cast("Q")
        ends = [vertices[n] for n in memoryview(drawing.edges).cast("i")]
        answers["edges", path, 0] = set(zip(ends[::2], ends[1::2], drawing.kinds, strict=True))
        for mark, numbers in drawing.marks.items():
            answers[mark, path, 0] = sorted(vertices[n] for n in memoryview(numbers).cast("i"))
        answers["nodes", path, 0] = drawing.nodes, drawing.words, drawing.patterns
    return answers


def navigation_snapshot(analysis):
    """The definition at each use, and the references at each definition."""
    resolver, answers = analysis.resolver, {}
    for unit in resolver.all_units():
        for at in sorted({unit.use(row).at for row in unit.rows()}):
            meaning = meaning_at(resolver, unit, at)
            found = meaning.certainty, _places(navigation.definition(analysis, meaning))
            answers["definition", unit.path, at] = found
        for definition in unit.definitions[1:]:
            meaning = meaning_at(resolver, unit, definition.at)
            found = _places(navigation.references(analysis, meaning, True))
            answers["references", unit.path, definition.at] = found
    return answers


def _places(locations):
    return [(one["uri"], *one["range"]["start"].values()) for one in locations]


def fresh_snapshot(root, cache, buffers=None):
    analysis = Analysis(cache=cache)
    try:
        analysis.workspace.configure([root.as_posix()], {})
        for uri, text in (buffers or {}).items():
            analysis.workspace.set_buffer(uri, text.encode())
        return analysis.answer(snapshot)
    finally:
        analysis.services.clear()  # so that it stores no graph for the next fresh one
        analysis.close()


def assert_same(ours, theirs, context):
    for key in sorted(ours.keys() | theirs.keys()):
        if ours.get(key) != theirs.get(key):
            raise AssertionError(f"{key}:\n{ours.get(key)}\n{theirs.get(key)}\n{context}")
