import pytest
from pygls.exceptions import JsonRpcException

from tests.rename.test_rename import renamed
from tests.support.editor import editor_on


async def test_a_kotlin_class_from_any_of_its_constructors(project):
    text = (
        "class Job(val id: Int) { constructor() : this(0); inner class A { val j = this@Job } }\n"
        "val jobs = listOf(‹primary›Job(1), ‹secondary›Job())\n"
    )
    project.write({"a.kt": text, "B.java": "class B { Job job = new Job(); }\n"})
    async with editor_on(project, encoding="utf-16") as editor:
        for label in ("primary", "secondary"):
            assert await renamed(editor, label, "Task") == {
                "a.kt": (project.root / "a.kt").read_text().replace("Job", "Task"),
                "B.java": "class B { Task job = new Task(); }\n",
            }


async def test_a_java_record_from_its_construction(project):
    project.write({"A.java": "record Job(int id) { static Job none = new ‹new›Job(0); }\n"})
    async with editor_on(project, encoding="utf-16") as editor:
        assert await renamed(editor, "new", "Task") == {
            "A.java": "record Task(int id) { static Task none = new Task(0); }\n"
        }


async def test_a_function_and_the_labels_that_bear_its_name(project):
    project.write({"a.kt": "fun ‹f›each(f: () -> Unit) {}\nval x = each { return@each }\n"})
    async with editor_on(project, encoding="utf-16") as editor:
        assert await renamed(editor, "f", "all") == {
            "a.kt": "fun all(f: () -> Unit) {}\nval x = all { return@all }\n"
        }


async def test_a_property_that_java_reads_by_its_getter_is_not_renamed_silently(project):
    project.write(
        {
            "a.kt": "class Job(val ‹id›id: Int)\n",
            "B.java": "class B {\n  int f(Job job) { return job.getId(); }\n}\n",
        }
    )
    async with editor_on(project, like=None) as editor:
        with pytest.raises(JsonRpcException, match=r"B\.java:2 uses it as 'getId'"):
            await renamed(editor, "id", "key")
