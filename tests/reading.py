"""Short views of what the reader makes of a text."""

from gaussderive.read.document import Formula, Prose
from gaussderive.read.documents import read_text


def formulas_of(document):
    return [" ".join(item.text.split()) for item in document.items if isinstance(item, Formula)]


def formulas(text, path="a.md"):
    return formulas_of(read_text(text, path))


def outline(text, path="a.md"):
    items = [item for item in read_text(text, path).items if isinstance(item, Prose | Formula)]
    return "".join(item.text if isinstance(item, Prose) else f"⟦{item.text}⟧" for item in items).strip()


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
