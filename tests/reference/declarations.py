"""Reads weft's public declarations from what `clang -Xclang -ast-print` prints.

That has the macros expanded, a declaration on each line, and four more spaces in each scope."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from syntax import OPERATOR, Parameter, match, split

CONSTRAINT = r"(?:requires (?:\(·*\) )?\{·*\}|\S+)"
HEAD = (
    rf"(?:friend )?(?:template ?<(?P<template>·*)> )?(?:requires {CONSTRAINT}(?: (?:&&|\|\|) {CONSTRAINT})* )?"
    r"(?:(?:\[·*\]|__attribute__\(·*\)|constexpr|explicit|friend|inline|static) +)*(?P<rest>.*)"
)
FUNCTION = (
    rf"(?P<result>(?:decltype\(·*\)|[^=({{])*?)(?P<name>{OPERATOR}|operator [^(]+|\b(?!decltype)\w+)(?:<·*>)?"
    r"\((?P<parameters>·*)\)(?P<tail>.*)"
)
CLASS = r"(?:class|struct|enum class) (?:alignas\(·*\) +)?(?P<name>\w+)(?P<arguments><·*>)?(?: : (?P<bases>.*))? \{$"


@dataclass(eq=False)
class Declaration:
    name: str  # a constructor's is empty
    template: list[Parameter] = field(default_factory=list)
    parameters: list[Parameter] | None = None  # only a function has them
    type: str = ""  # of a variable, or what a function returns
    value: str = ""  # a data member's default


@dataclass
class Scope:
    """A namespace, a class or an enumeration."""

    is_namespace: bool = False
    members: list[Declaration] = field(default_factory=list)  # the public ones
    bases: list[str] = field(default_factory=list)  # likewise; an alias has the class that it names
    usings: list[tuple[str, str]] = field(default_factory=list)  # a base, and the name of its member


def parameter(text: str) -> Parameter:
    parts = match(r"(?P<declarator>[^=]*?)(?: = (?P<default>.*))?$", text)
    assert parts, text
    named = re.fullmatch(r"(.*[ &*.])(\w*)", parts["declarator"])
    kind, name = named.groups() if named else (parts["declarator"], "")
    return Parameter(kind.replace("...", "").strip(), name, kind.endswith("..."), parts["default"])


def with_default_spelled(declared: Parameter, template: list[Parameter]) -> Parameter:
    """`Op op = {}` gets `std::plus<>{}` from `class Op = std::plus<>`. `T()` becomes `{}`, and `T(1)` becomes `1`."""
    kind = next((p.default for p in template if p.name == declared.type), "")
    if declared.default == "{}" and kind.startswith("std::"):
        return replace(declared, default=kind + "{}")
    cast = re.fullmatch(re.escape(declared.type) + r"\((.*)\)", declared.default)
    return replace(declared, default=cast[1] or "{}") if cast else declared


def lines_of(printout: Iterable[str]) -> Iterator[str]:
    """Clang forgets the newline after an instantiation without a body, but not the next line's indentation."""
    for line in printout:
        yield from re.split(r"(?<=\S)(?= {4})", line) if line.lstrip().startswith("template<>") else [line]


def joined(scope: str, name: str) -> str:
    return f"{scope}::{name}" if scope and name else scope or name


class Code:
    """The scopes by their names within weft, whose own is empty."""

    def __init__(self, printout: Iterable[str]) -> None:
        self.scopes = {"": Scope(is_namespace=True)}
        names: list[str] = []  # of the open scopes
        is_public: list[bool] = []
        for line in lines_of(printout):
            text = line.strip()
            depth = (len(line) - len(line.lstrip())) // 4
            if text in ("public:", "protected:", "private:"):
                if depth == len(names) - 1:
                    is_public[-1] = text == "public:"
            elif text.startswith("}"):
                del names[depth:], is_public[depth:]
            elif text == "namespace weft {":
                names, is_public = [""], [True]
            elif names and depth == len(names) and is_public[-1] and (opened := self._read(names[-1], text)) is not None:
                names.append(opened[0])
                is_public.append(opened[1])

    def _read(self, within: str, text: str) -> tuple[str, bool] | None:
        """Adds a line's declaration. If that opens a scope, gives its name and whether its first members are public."""
        scope = self.scopes[within]
        head = match(HEAD, text)
        assert head, text
        rest, template = head["rest"], [parameter(p) for p in split(head["template"])]
        # Clang also prints what it has instantiated. weft's own specialisations are all for void.
        if text.startswith("template<>") and not re.match(r"(class|struct) \w+<void> ", rest):
            return None
        if text.startswith("inline namespace "):
            return within, True
        if opened := match(r"namespace (?P<name>\w+) \{", rest) or match(CLASS, rest):
            name = opened["name"] + "<void>" * text.startswith("template<>")
            inner = self.scopes.setdefault(joined(within, name), Scope(rest.startswith("namespace")))
            inner.bases += [b.removeprefix("public ") for b in split(opened.get("bases", "")) if not b.startswith("private ")]
            scope.members.append(Declaration(name, template))
            return joined(within, name), not rest.startswith("class")
        if named := match(r"(?:using|concept) (?P<name>\w+) = (?P<value>.*);", rest):
            scope.members.append(Declaration(named["name"], template))
            if scope.is_namespace and re.fullmatch(r"detail::\w+<.*>", named["value"]):
                self.scopes[joined(within, named["name"])] = Scope(bases=[named["value"]])
        elif used := match(r"using (?P<base>.*)::(?P<name>\w+)(?:<·*>)?;", rest):
            if scope.is_namespace:
                scope.members.append(Declaration(used["name"]))
            else:
                is_constructor = re.search(rf"\b{used['name']}\b", used["base"])
                scope.usings.append((used["base"], "" if is_constructor else used["name"]))
        elif re.match(r"(class|struct|using namespace|static_assert)\b", rest):
            pass
        elif function := match(FUNCTION, rest):
            is_constructor = not function["result"] and not function["name"].startswith("operator")
            is_guide = is_constructor and scope.is_namespace
            if not is_guide and not function["result"].endswith("::") and "= delete" not in function["tail"]:
                parameters = [with_default_spelled(parameter(p), template) for p in split(function["parameters"])]
                name = "" if is_constructor else function["name"].replace("std::", "")
                scope.members.append(Declaration(name, template, parameters, function["result"].strip()))
        elif variable := match(r"(?P<type>.*?)\b(?P<name>\w+)(?:\[·*\])?(?: = (?P<value>.*?)|\{·*\}|\(·*\))?[;,]?$", rest):
            is_field = not scope.is_namespace and not text.startswith("static")
            scope.members.append(Declaration(variable["name"], template, None, variable["type"].strip(), variable["value"] * is_field))
        elif "detail" not in within:
            raise ValueError(f"cannot read this declaration: {text}")
        return None

    def _class_named(self, kind: str) -> str | None:
        bare = re.sub("<.*", "", kind)
        return next((name for name in (kind, bare, "detail::" + bare) if name in self.scopes), None)

    def _members_of(self, kind: str) -> list[Declaration]:
        """With those that it inherits, which stay the same objects in all the classes that share a base."""
        name = self._class_named(kind)
        if name is None:
            return []
        scope = self.scopes[name]
        own = scope.members + [replace(m) for base, used in scope.usings for m in self._members_of(base) if m.name == used]
        hidden = {""} | {m.name for m in own}
        return own + [m for base in scope.bases for m in self._members_of(base) if m.name not in hidden]

    def _calls_of(self, step: Declaration) -> list[Declaration]:
        """A view that is an object, as functions. An `adaptor<Make>` takes what a Make does, with its source or without."""
        wrapped = re.fullmatch(r"detail::(?:flexible_)?adaptor<(.*)>", step.type)
        calls = []
        for call in self._members_of(wrapped[1] if wrapped else step.type):
            if call.name == "operator()" and call.parameters is not None:
                forms = [call.parameters, call.parameters[1:]] if wrapped else [call.parameters]
                calls += [Declaration(step.name, step.template, form, "auto") for form in forms]
        if not calls:
            raise ValueError(f"cannot tell how views::{step.name} is called")
        return calls

    def public(self, scope: str = "") -> Iterator[tuple[str, Declaration]]:
        """All that a program can name outside `detail`, with its name within weft. A constructor has its class's."""
        members = self._members_of(scope)
        for member in members:
            is_step = scope == "views" and member.parameters is None
            if member.name != "detail":
                yield from ((joined(scope, member.name), each) for each in (self._calls_of(member) if is_step else [member]))
        for name in dict.fromkeys(m.name for m in members):
            if name not in ("", "detail") and joined(scope, name) in self.scopes:
                yield from self.public(joined(scope, name))
