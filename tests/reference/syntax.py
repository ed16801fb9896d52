"""The parts of a C++ declaration, which the reference and Clang's printout spell alike."""

import re
from dataclasses import dataclass

OPERATOR = r"operator(?:\(\)|\[\]|[-+*/%^&|<>=!]+)"
CLOSER = {"(": ")", "[": "]", "{": "}", "<": ">"}


@dataclass(frozen=True)
class Parameter:
    type: str  # empty where the reference leaves it out
    name: str  # empty where the code has none
    is_pack: bool
    default: str

    def __str__(self) -> str:
        return (self.name or self.type) + "..." * self.is_pack + (f" = {self.default}" if self.default else "")


def masked(text: str) -> str:
    """The text with a dot for each character inside brackets, so that a pattern sees only the outermost level."""
    result = ""
    closers: list[str] = []
    # A comparison has a space on both sides, and so is no angle bracket.
    for token in re.findall(rf'{OPERATOR}|"(?:\\.|[^"\\])*"| [<>]=? |->|.', text):
        if closers and token == closers[-1]:
            closers.pop()
        result += "·" * len(token) if closers else token
        if token in CLOSER and (token != "<" or closers[-1:] in ([], [">"])):
            closers.append(CLOSER[token])
    return result


def match(pattern: str, text: str) -> dict[str, str] | None:
    """The named groups of a pattern that matches the start of the masked text, as the text itself has them."""
    found = re.match(pattern, masked(text))
    return found and {name: text[slice(*found.span(name))] for name in found.groupdict()}


def split(text: str) -> list[str]:
    """The items of a list, cut at the outermost commas."""
    return [text[item.start() : item.end()].strip() for item in re.finditer("[^,]+", masked(text))]


def plain(text: str) -> str:
    """A type or a value as it is compared: without `std::`, `<>` and spaces, and with `T` for `const T&`."""
    text = re.sub(r"std::|weft::|<>|\btypename ", "", text)
    return re.sub(r"^const (.*[^&])&$", r"\1", text.strip()).replace(" ", "")
