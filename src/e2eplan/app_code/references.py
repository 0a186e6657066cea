"""The places where a source uses a name, and the names by which the code at each place can be run in turn."""

import posixpath
from collections.abc import Iterator
from functools import cache
from pathlib import PurePosixPath

from tree_sitter import Language, Node, Query, QueryCursor

from e2eplan.app_code.syntax import NAMED_BY, Parsed

_NAMES = """[(identifier) (property_identifier) (private_property_identifier) (shorthand_property_identifier)
    (shorthand_property_identifier_pattern)] @name"""
_CALLEES = """(call_expression function: [(identifier) @callee (member_expression property: (_) @callee)])
    (new_expression constructor: [(identifier) @callee (member_expression property: (_) @callee)])"""
_CLASSES = ("class", "class_declaration", "abstract_class_declaration")
_NAMING_FIELDS = ("name", "key", "left", "property", "pattern", "parameter")
_NO_USES = ("import_specifier", "export_specifier", "import_clause", "namespace_import", "formal_parameters")


@cache
def _query(language: Language, text: str = _NAMES) -> Query:
    return Query(language, text)


def names_and_callees(parsed: Parsed) -> tuple[list[Node], set[int]]:
    """All its names, and the offsets of those that are called."""
    found = QueryCursor(_query(parsed.tree.language, f"{_NAMES} {_CALLEES}")).captures(parsed.tree.root_node)
    return found.get("name", []), {it.start_byte // 2 for it in found.get("callee", [])}


def names_in(parsed: Parsed, node: Node | None = None) -> list[Node]:
    found = QueryCursor(_query(parsed.tree.language)).captures(node or parsed.tree.root_node)
    return sorted(found.get("name", []), key=lambda it: it.start_byte)


def text_of(parsed: Parsed, node: Node) -> str:
    return parsed.between(node.start_byte // 2, node.end_byte // 2)


def is_a_use(name: Node) -> bool:
    """Not a declaration, a key, an import, a type or the target of an assignment."""
    parent = name.parent
    if not parent or parent.type in (*_NO_USES, "type_query", "jsx_closing_element") or name.type.endswith("_pattern"):
        return False
    if parent.type in ("member_expression", "binary_expression") or parent.type.startswith("jsx_"):
        return True
    return all(parent.child_by_field_name(field) != name for field in _NAMING_FIELDS)


def callee_of(name: Node) -> Node | None:
    """The whole of what is called, such as `util.check`, if this name ends that."""
    if name.parent and name.parent.child_by_field_name("property") == name:
        name = name.parent
    fields = ("function", "constructor")
    return name if name.parent and any(name.parent.child_by_field_name(it) == name for it in fields) else None


def holders(parsed: Parsed, file: str, node: Node) -> Iterator[str]:
    """The names of the functions, classes and lasting values that hold it, itself included."""
    above: Node | None = node
    is_the_value, in_a_method = True, False
    while above:
        named = None
        if above.type in NAMED_BY:
            if is_the_value or parsed.at(above.start_byte // 2) is None:
                named = next(filter(None, map(above.child_by_field_name, _NAMING_FIELDS)), None)
        elif above.type == "export_statement" and any(it.type == "default" for it in above.children):
            yield _default_of(file)
        elif above.child_by_field_name("body") and not (in_a_method and above.type in _CLASSES):
            named = above.child_by_field_name("name")
        if named and named.type == "member_expression":
            named = named.child_by_field_name("property")
        names = [text_of(parsed, it) for it in names_in(parsed, named)] if named else []
        names = [text_of(parsed, named).strip("'\"")] if named and named.type == "string" else names
        yield from (name for name in names if name != "constructor")
        if above.type == "method_definition":
            in_a_method = names != ["constructor"]
        is_the_value = above == node or bool(above.child_by_field_name("parameters") or above.type == "arrow_function")
        above = above.parent


def imports_of(parsed: Parsed, file: str) -> Iterator[str]:
    """The paths that it imports from, as far as they are relative."""
    for statement in parsed.tree.root_node.named_children:
        if (named := _source_of(parsed, statement)).startswith("."):
            yield posixpath.normpath(posixpath.join(posixpath.dirname(file), named))


def renamings(parsed: Parsed, file: str) -> Iterator[tuple[str, str]]:
    """Each name that an import, an export or a destructuring gives to another, after that other."""
    for name in names_in(parsed):
        if not (parent := name.parent):
            continue
        if parent.type == "pair_pattern" and parent.child_by_field_name("value") == name:
            yield text_of(parsed, parent.children[0]), text_of(parsed, name)
        elif parent.type == "import_clause" or parent.type.endswith("port_specifier"):
            statement = parent
            while statement.parent and not statement.type.endswith("_statement"):
                statement = statement.parent
            origin = posixpath.normpath(posixpath.join(posixpath.dirname(file), _source_of(parsed, statement)))
            words = text_of(parsed, parent).split() if parent.type != "import_clause" else ["default"]
            old = _default_of(origin) if words[0] == "default" else words[0]
            yield old, _default_of(file) if words[-2:] == ["as", "default"] else text_of(parsed, name)
            if words == ["default"] and statement.type == "export_statement":
                yield old, _default_of(file)


def _source_of(parsed: Parsed, statement: Node) -> str:
    source = statement.child_by_field_name("source")
    return text_of(parsed, source)[1:-1] if source else ""


def _default_of(module: str) -> str:
    """By the end of its path alone, which an alias for a folder leaves as it is."""
    path = PurePosixPath(module)
    stem = path.name.partition(".")[0]
    return f"default of {path.parent.name if stem == 'index' else stem}"
