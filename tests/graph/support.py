import subprocess

LIBRARY = {"pyproject.toml": "[build-system]\n"}


def names(items):
    return [".".join(filter(None, (item["container"], item["name"]))) for item in items]


def git(project, *arguments):
    identity = ["-c", "user.name=t", "-c", "user.email=t@example.invalid"]
    command = ["git", "-C", project.root, *identity, "-c", "commit.gpgsign=false", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def commit(project):
    git(project, "init", "-q", "-b", "main")
    git(project, "add", "-A")
    git(project, "commit", "-qm", "state")
