"""The derivations that come with the package."""

from difflib import get_close_matches
from pathlib import Path

from gaussderive.errors import InputError


def bundled() -> dict[str, Path]:
    """Each derivation by name. A wheel holds them inside the package, and a checkout beside it."""
    package = Path(__file__).parent.parent
    folder = package / "derivations" if (package / "derivations").is_dir() else package.parent / "derivations"
    return {path.stem: path for path in sorted(folder.glob("*.md"))}


def title(path: Path) -> str:
    return path.read_text("utf-8").partition("\n")[0].lstrip("# ")


def bundled_text(name: str, kind: str = "bundled derivation") -> tuple[str, str]:
    """A derivation's text, and the path to show for it. `kind` says what else the name could have been."""
    library, stem = bundled(), name.removesuffix(".md")
    if stem not in library:
        close = [other for other in library if stem in other] or get_close_matches(stem, library, 1, 0.5)
        advice = f"did you mean {close[0]}?" if close else "`gaussderive show` lists the derivations"
        raise InputError(f"{name}: there is no such {kind}: {advice}")
    return library[stem].read_text("utf-8"), f"derivations/{stem}.md"
