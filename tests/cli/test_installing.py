"""The package as a user installs it, away from the checkout."""

import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from reading import write
from running import RIGHT, SHAPES

ROOT = Path(__file__).parents[2]


def call(*command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_of_the_project(folder):
    copy = folder / "project"
    for name in ("gaussderive", "derivations"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    return copy


def wheel(project):
    call(sys.executable, "-m", "build", project)  # by way of the source archive, which must then be complete
    [built] = (project / "dist").glob("*.whl")
    return built


def git_url(project):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "-m", "All"]):
        call("git", "-C", project, *identity, *command)
    return f"git+{project.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_every_command_works_in_a_fresh_environment(folder, source):
    venv.create(folder / "env")
    python, program = folder / "env/bin/python", folder / "env/bin/gaussderive"
    project = copy_of_the_project(folder)
    call(
        sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", source(project), "pytest"
    )
    shutil.rmtree(project)
    write(folder, {"a.md": SHAPES + RIGHT})

    assert "1 proved" in call(program, "check", "a.md")
    assert "def " in call(program, "derive", "bayes-for-gaussians", "p(x|y)", "--format", "numpy")
    assert "kalman-filter" in call(program, "show")
    assert "\\begin{document}" in call(program, "export", "a.md")
    assert "1 passed" in call(python, "-m", "pytest", "--gaussderive", "a.md")
    assert list(folder.glob("env/lib/*/site-packages/gaussderive/py.typed"))
