"""Compares the reference's signatures with the declarations that Clang prints to standard input. scripts/names runs it.

Each signature must fit a declaration, and each public declaration must be fitted by a signature."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator

from declarations import Code, Declaration
from pages import Entry, entries
from syntax import OPERATOR, Parameter, plain

# These are public only so that the rest of weft, or another library, can reach them.
INTERNAL = re.compile(
    r"""views | sinks
    | \w+_policy::(where|queued|is_deterministic|is_async|into_type|queue_if_any|without_target|state_of|queue_of|target_of|on_all_ranks)
    | deferred\S*::(call_of|record_of|columns|traits|extent|rebuild|touch)
    | (block|warp)::(library|block_type|storage|storage_bytes)
    | device_reference::(wrapped_reference_hint|pointer) | device_iterator::pointer
    | tuple::(value|assigned) | hash_index::data_of_index | radix_bits::bits_of | reducer::total""",
    re.VERBOSE,
)
# A program is given these, and constructs none.
GIVEN = {"across_policy", "block", "group", "handler", "item", "nd_item", "reducer", "warp"}
# It constructs these only without arguments.
EMPTY = {"deferred", "deferred<void>", "deferred_range", "deferred_result", "event"}


def is_internal(name: str, declaration: Declaration) -> bool:
    types = [plain(p.type) for p in declaration.parameters or []]
    if {"detail::any_policy", "detail::any_argument"} & set(types):  # it only explains a mistake
        return True
    if types and types[0].startswith("across_policy<") and "less" in types:  # it only lets `{}` stand for a comparator
        return True
    takes_own_type = len(types) == 1 and re.match(rf"(const)?{name.split('::')[0]}\b", types[0])
    if declaration.name in ("", "operator=") and takes_own_type and not declaration.template:  # a copy or a move
        return True
    if declaration.name == "" and (name in GIVEN or (name in EMPTY and types)):
        return True
    return bool(INTERNAL.fullmatch(name))


def visible(parameters: list[Parameter]) -> list[Parameter]:
    """Without those that only pass on something of the calling file's."""
    return [p for p in parameters if not p.default.startswith("detail::null_stream")]


def fit(written: list[Parameter], declared: list[Parameter]) -> bool:
    """A type counts if it is written, and a name if it is declared."""
    return len(written) == len(declared) and all(
        d.name in ("", w.name) and plain(w.type) in ("", plain(d.type)) and (w.is_pack, plain(w.default)) == (d.is_pack, plain(d.default))
        for w, d in zip(written, declared)
    )


def result_fits(written: str, declared: str) -> bool:
    """Types in backticks count unless the result is deduced. Words stand for any result."""
    if declared in ("", "void") or not written:
        return declared in ("", "void") and not written
    if "auto" in declared or not re.fullmatch(r"`[^`]+`( or `[^`]+`)*", written):
        return True
    return plain(declared) in map(plain, re.findall("`([^`]+)`", written))


def fits(entry: Entry, declaration: Declaration) -> bool:
    if declaration.parameters is None:
        is_alike = fit(entry.template, declaration.template) and plain(entry.value) == plain(declaration.value)
        return entry.parameters is None and is_alike and (not entry.result or result_fits(entry.result, declaration.type))
    if entry.parameters is None:  # an operator's name stands for all its overloads
        return bool(re.fullmatch(OPERATOR, declaration.name))
    return (
        fit(entry.template, declaration.template[: len(entry.template)])
        and fit(entry.parameters, visible(declaration.parameters))
        and result_fits(entry.result, declaration.type)
    )


def spelled(name: str, declaration: Declaration) -> str:
    template = f"<{', '.join(map(str, declaration.template))}>" if declaration.template else ""
    if declaration.parameters is None:
        return name + template + (f" = {declaration.value}" if declaration.value else "")
    return f"{name}{template}({', '.join(map(str, visible(declaration.parameters)))}) → {declaration.type or 'void'}"


def faults(written: Iterable[Entry], code: Code) -> Iterator[str]:
    declared: dict[str, list[Declaration]] = defaultdict(list)
    for name, declaration in code.public():
        if not is_internal(name, declaration):
            declared[name].append(declaration)
    covered: set[Declaration] = set()
    for entry in written:
        fitting = {d for d in declared[entry.name] if fits(entry, d)}
        covered |= fitting
        if not fitting:
            candidates = "".join(f"\n    {spelled(entry.name, d)}" for d in declared[entry.name])
            yield f"{entry.place}: `{entry.text}` " + (f"fits none of these:{candidates}" if candidates else "is not declared")
    for name, declarations in declared.items():
        yield from (f"docs/reference lacks {spelled(name, d)}" for d in declarations if d not in covered)


if __name__ == "__main__":
    found = list(faults(entries(), Code(sys.stdin)))
    sys.exit("\n".join(f"weft: {fault}" for fault in found) if found else 0)
