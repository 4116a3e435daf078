"""The cells of a Jupyter notebook that hold prose and maths."""

import json
from collections.abc import Iterator
from typing import Any

from gaussderive.errors import InputError

_MAGICS = ("%%latex", "%%markdown")


def text_cells(text: str) -> Iterator[tuple[int, str]]:
    """Each such cell's index among all cells, and its source."""
    try:
        notebook = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"is not a whole notebook: its JSON breaks at line {error.lineno}") from None
    except (RecursionError, ValueError):
        raise InputError("is not a notebook: its JSON nests too deeply or holds too long a number") from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise InputError("is not a notebook of format 4: it has no list of cells")
    for index, cell in enumerate(cells):
        source = cell.get("source", "") if isinstance(cell, dict) else None
        lines: list[Any] = source if isinstance(source, list) else [source]
        if not all(isinstance(line, str) for line in lines):
            raise InputError(f"is not a notebook: cell {index} has no text as its source")
        content = "".join(lines)
        if cell.get("cell_type") == "markdown" or content.startswith(_MAGICS):
            yield index, content
