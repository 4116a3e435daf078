"""Runs the command line, and holds the small documents that its tests share."""

import json
import os
import subprocess
import sys

from click.testing import CliRunner

from gaussderive.cli.main import program

SHAPES = "Let $A \\in \\mathbb{R}^{m \\times n}$ and $B \\in \\mathbb{R}^{n \\times p}$.\n\n"
RIGHT = "$$(AB)^T = B^T A^T$$\n"
SLIP = "$$(AB)^T = B^T A$$\n"
UNREADABLE = "$$(AB)^T = \\mystery{B}{A} ?$$\n"


def run(*arguments, **keywords):
    return CliRunner().invoke(program, arguments, catch_exceptions=False, **keywords)


def run_process(*arguments, options=(), env=None, **keywords):
    command = [sys.executable, *options, "-m", "gaussderive", *arguments]
    return subprocess.run(command, capture_output=True, env=os.environ | (env or {}), check=False, **keywords)


def verdicts(*arguments, **keywords):
    """The verdicts of `check`, by file."""
    files = json.loads(run("check", *arguments, "--format", "json", **keywords).stdout)["files"]
    assert len({file["path"] for file in files}) == len(files)
    return {file["path"]: file["error"] or [step["verdict"] for step in file["steps"]] for file in files}
