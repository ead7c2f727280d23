"""Says in plain words what msgspec found wrong with a record: which field, and what it has to be."""

import re
from typing import Any, TypeVar

import msgspec
from msgspec import inspect as types

from ontology.errors import SkmtError

T = TypeVar("T")
_FIELD = re.compile(r"Object (missing required|contains unknown) field `([^`]*)")
_PATH = re.compile(r" - at `\$([^`]*)`\Z")
_STEP = re.compile(r"\.(\w+)|\[\d+\]")
_BOUNDS = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}


def validated(values: object, record: type[T]) -> T:
    """The record for what a form or a request holds, where numbers may come as text."""
    try:
        return msgspec.convert(values, record, strict=False)
    except msgspec.ValidationError as error:
        raise SkmtError(plain_words(error, record)) from error


def plain_words(error: msgspec.ValidationError, record: type) -> str:
    """`record` is the type that the input was to become: made of records, lists, numbers, texts and choices."""
    message, wanted, path = str(error), types.type_info(record), ""
    # The message quotes the input, which can look like a path itself. So only steps that exist are followed.
    for step in _STEP.finditer("".join(_PATH.findall(message))):
        if (inner := _inside(wanted).get(step[1])) is None:
            break
        wanted, path = inner, path + step[0]
    if not (field := _FIELD.match(message)):
        subject = f"`{path.removeprefix('.')}`" if path else "The whole"
        return f"{subject} must be {_described(wanted)}."
    name, known = " ".join(f"{path}.{field[2]}".removeprefix(".").split()), _inside(wanted)
    if field[1] == "missing required":
        return f"`{name}` is missing. Give {_described(known[field[2]])}."
    return f"`{name}` is unknown. " + (f"Use {_either([f'`{each}`' for each in known])}." if known else "Leave it out.")


def _choices(info: types.Type) -> list[Any]:
    """The types that a value may have, other than None."""
    if isinstance(info, types.Metadata):
        return _choices(info.type)
    if isinstance(info, types.UnionType):
        return [choice for each in info.types for choice in _choices(each)]
    return [] if isinstance(info, types.NoneType) else [info]


def _inside(info: types.Type) -> dict[str | None, types.Type]:
    """A record's fields by name, or a list's items under None."""
    first = _choices(info)[0]
    if isinstance(first, types.CollectionType):
        return {None: first.item_type}
    return {field.encode_name: field.type for field in getattr(first, "fields", ())}


def _described(info: types.Type) -> str:
    return _either([_kind(each) for each in _choices(info)])


def _kind(info: types.Type) -> str:
    match info:
        case types.IntType() | types.FloatType():
            limits = ((words, getattr(info, name)) for name, words in _BOUNDS.items())
            bounds = " and ".join(f"{words} {limit:,.16g}" for words, limit in limits if limit is not None)
            return ("a whole number" if isinstance(info, types.IntType) else "a number") + (bounds and f", {bounds}")
        case types.StrType():
            return "text" + _length(info.min_length, info.max_length, "characters")
        case types.CollectionType():
            return f"a list{_length(info.min_length, info.max_length, 'items')}, each {_described(info.item_type)}"
        case types.BoolType():
            return "true or false"
        case types.LiteralType():
            return _either([f'"{value}"' for value in info.values])
    return "a set of names with their values"


def _length(least: int | None, most: int | None, unit: str) -> str:
    return "" if most is None else f" of {f'{least:,} to' if least else 'at most'} {most:,} {unit}"


def _either(names: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
