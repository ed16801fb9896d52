"""Reads the signatures from the tables in docs/reference. As a program it prints each header with a name that it is given for.

A table counts if its first heading is "Signature", or "Member of `class`". Its first cells have lines, cut by <br>, of
signatures in backticks, and after an arrow what they return. `a {b, c}` is short for `a`, `a::b` and `a::c`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from syntax import OPERATOR, Parameter, match, split

SIGNATURE = (
    rf"(?P<name>(?:\w+(?:<·*>)?::)*(?:{OPERATOR}|operator [^(]+|\w+))(?:<(?P<template>·*)>)?"
    r"(?P<call>\((?P<parameters>·*)\))?(?: = (?P<value>.*)| \{(?P<members>·*)\})?$"
)


@dataclass
class Entry:
    place: str
    text: str
    header: str  # empty for a member
    name: str  # within weft
    template: list[Parameter]
    parameters: list[Parameter] | None
    value: str
    result: str


def parameter(text: str) -> Parameter:
    """From `[type ]name[...][ = default]`."""
    declarator, _, default = text.partition(" = ")
    kind, _, name = declarator.removesuffix("...").rpartition(" ")
    return Parameter(kind, name, declarator.endswith("..."), default)


def entries_of(text: str, scope: str, place: str, header: str, result: str) -> Iterator[Entry]:
    parts = match(SIGNATURE, text)
    if not parts:
        raise SystemExit(f"weft: {place}: `{text}` is not a signature")
    if parts["template"] == "void":  # a specialisation, which is a class of its own
        parts |= {"name": parts["name"] + "<void>", "template": ""}
    is_constructor = parts["name"] == scope
    name = f"{scope}::{parts['name']}" if scope and not is_constructor else parts["name"]
    template = [parameter(p) for p in split(parts["template"])]
    parameters = [parameter(p) for p in split(parts["parameters"])] if parts["call"] else None
    yield Entry(place, text, header, name, template, parameters, parts["value"], result)
    for member in split(parts["members"]):
        yield from entries_of(member, name, place, header, result)


def entries() -> Iterator[Entry]:
    for page in sorted(Path("docs/reference").glob("*.md")):
        scope: str | None = None  # of the table, if it is one of signatures
        for number, line in enumerate(page.read_text(encoding="utf-8").splitlines(), 1):
            cells = [cell.strip().replace(r"\|", "|") for cell in re.split(r"(?<!\\)\|", line)[1:-1]]
            if not line.startswith("|"):
                scope = None
            elif heading := re.fullmatch(r"Signature|Member of `([^`]+)`", cells[0]):
                scope = heading[1] or ""
            elif scope is not None and not line.startswith("|--"):
                if len(cells) != (2 if scope else 3) or not all(cells):
                    raise SystemExit(f"weft: {page}:{number}: a row needs a signature, a header unless it is a member's, and a contract")
                for signatures, _, result in (each.partition(" → ") for each in cells[0].split("<br>")):
                    for text in re.findall("`([^`]+)`", signatures):
                        yield from entries_of(text, scope, f"{page}:{number}", "" if scope else cells[1].strip("`"), result)


if __name__ == "__main__":
    for header, name in sorted({(e.header, re.sub(r"^((?:views::|sinks::)?\w+).*", r"\1", e.name)) for e in entries() if e.header}):
        print(header, f"weft::{name}")
