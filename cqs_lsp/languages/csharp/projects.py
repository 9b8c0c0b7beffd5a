"""The MSBuild files that govern a source file."""

from cqs_lsp.languages.language import Project, nearest


def project_text(path: str, project: Project) -> str:
    """The nearest project file and `Directory.Build.props`; empty outside any project."""
    for folder in project.folders_above(path):
        if files := [file for file in project.files_in(folder) if file.endswith(".csproj")]:
            files += filter(None, [nearest("Directory.Build.props", files[0], project)])
            return "\n".join(project.read(file) or "" for file in files)
    return ""
