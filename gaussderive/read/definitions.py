"""The commands that define macros."""

import re
from collections.abc import Callable

from gaussderive.read.arguments import after_star, argument, arguments, option
from gaussderive.read.macros import Macro, Macros
from gaussderive.read.traced import Traced

Definition = tuple[dict[str, Macro | None], int]
"""The macros that a command defines, and the index after it."""

_PARAMETER_TEXT = re.compile(r"[^{}]{0,100}+(?=\{)")
_PLAIN_PARAMETERS = re.compile(r"\s*(?:#\d)*\s*")
_UP_TO_COMMAND = re.compile(r"\s*#1(\\[A-Za-z]+)\s*")
_SIGNATURE = re.compile(r"\s*(?:O\{([^{}]*)\})?([m\s]*)")
_EQUALS = re.compile(r"\s*=?")


def _command(name: str, text: Traced, at: int, macros: Macros) -> Definition:
    count, at = option(text, at)
    default, at = option(text, at)
    body, at = argument(text, at) or (None, at)
    digit = count.text.strip() if count else "0"
    if body is None or not re.fullmatch("[0-9]", digit):
        return {}, at
    return {name: Macro(body.text, int(digit), default.text if default and digit != "0" else None)}, at


def _provided(name: str, text: Traced, at: int, macros: Macros) -> Definition:
    defined, at = _command(name, text, at, macros)
    return ({} if macros.get(name) else defined), at


def _environment(name: str, text: Traced, at: int, macros: Macros) -> Definition:
    defined, at = _command(f"\\begin{{{name}}}", text, at, macros)
    ending, at = argument(text, at) or (None, at)
    return ({**defined, f"\\end{{{name}}}": Macro(ending.text)} if ending else {}), at


def _def(name: str, text: Traced, at: int, macros: Macros) -> Definition:
    parameters = _PARAMETER_TEXT.match(text.text, at)
    if parameters is None or (body := argument(text, parameters.end())) is None:
        return {}, at
    # `\def\ba#1\ea{...}` wraps what lies between, as two macros would.
    if (closer := _UP_TO_COMMAND.fullmatch(parameters[0])) and body[0].text.count("#") == 1:
        before, _, after = body[0].text.partition("#1")
        return {name: Macro(before), closer[1]: Macro(after)}, body[1]
    plain = _PLAIN_PARAMETERS.fullmatch(parameters[0])
    return {name: Macro(body[0].text, parameters[0].count("#")) if plain else None}, body[1]


def _let(name: str, text: Traced, at: int, macros: Macros) -> Definition:
    equals = _EQUALS.match(text.text, at)
    if (other := argument(text, equals.end() if equals else at)) is None:
        return {}, at
    meaning = other[0].text
    if meaning in (r"\relax", r"\undefined"):
        return {name: None}, other[1]
    return {name: macros.get(meaning) or Macro(meaning, primitive=True)}, other[1]


def _operator(name: str, text: Traced, at: int, macros: Macros) -> Definition:
    words, at = arguments(text, at, 1)
    return ({name: Macro(f"\\operatorname{{{words[0].text}}}")} if words else {}), at


def _paired_delimiter(name: str, text: Traced, at: int, macros: Macros) -> Definition:
    sides, at = arguments(text, at, 2)
    if len(sides) < 2:
        return {}, at
    return {
        name: Macro(f"\\left{sides[0].text.strip()} #1 \\right{sides[1].text.strip()}", 1, sized=True)
    }, at


def _document_command(name: str, text: Traced, at: int, macros: Macros) -> Definition:
    parts, at = arguments(text, at, 2)
    if len(parts) < 2 or not (signature := _SIGNATURE.fullmatch(parts[0].text[:200])):
        return {name: None}, at
    count = signature[2].count("m") + (signature[1] is not None)
    return {name: Macro(parts[1].text, count, signature[1])}, at


DEFINERS: dict[str, Callable[[str, Traced, int, Macros], Definition]] = {
    **dict.fromkeys((r"\newcommand", r"\renewcommand", r"\DeclareRobustCommand", r"\newrobustcmd"), _command),
    **dict.fromkeys((r"\newenvironment", r"\renewenvironment"), _environment),
    **dict.fromkeys((r"\def", r"\gdef", r"\edef", r"\xdef"), _def),
    **dict.fromkeys((r"\let", r"\NewCommandCopy"), _let),
    **dict.fromkeys(
        (r"\NewDocumentCommand", r"\RenewDocumentCommand", r"\DeclareDocumentCommand"), _document_command
    ),
    r"\providecommand": _provided,
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired_delimiter,
}
DEFINER = "(?:" + "|".join(map(re.escape, DEFINERS)) + ")(?![A-Za-z])"


def read_definition(definer: str, text: Traced, at: int, macros: Macros) -> Definition:
    """What the command `definer`, which ends at `at`, defines."""
    name = argument(text, after_star(text, at))
    if name is None:
        return {}, at
    return DEFINERS[definer](name[0].text.strip(), text, name[1], macros)


def define(definer: str, text: Traced, at: int, macros: Macros) -> int:
    """Carry out a definition, and return the index after it."""
    defined, at = read_definition(definer, text, at, macros)
    for name, macro in defined.items():
        macros.define(name, macro)
    return at
