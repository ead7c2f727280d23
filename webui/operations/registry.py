"""Makes a typed function an operation. Its signature checks the input, whoever calls it, and describes it."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import wraps
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated, Any, BinaryIO, TypeVar, cast

import msgspec

from ontology.errors import ForbiddenError
from skmt.collection.access import Access, Standing
from skmt.validation import validated
from webui.operations import restrictable

F = TypeVar("F", bound=Callable[..., Any])
Id = Annotated[int, msgspec.Meta(ge=1, le=2**53)]
Name = Annotated[str, msgspec.Meta(min_length=1, max_length=4000)]
Query = Annotated[str, msgspec.Meta(max_length=20_000, description="A query in SKMT's query language.")]


@dataclass(frozen=True, slots=True)
class Download:
    """An answer that is a file."""

    content: BinaryIO | Iterable[bytes]
    media_type: str
    name: str
    inline: bool = False
    """A browser may show it."""


@dataclass(frozen=True, slots=True)
class Operation:
    """The function's first parameter is the user's `Access`. If its second is `body`, that is an uploaded file."""

    method: str
    path: str
    """With `{name}` for each parameter in it."""
    function: Callable[..., Any]
    role: Standing
    """The least that may call it."""
    downloads: tuple[str, ...]
    """The media types of an answer that is a `Download`."""
    upload: bool
    inputs: type[msgspec.Struct]

    @property
    def takes_json(self) -> bool:
        outside_path = any(not self.in_path(name) for name in self.inputs.__struct_fields__)
        return self.method in ("POST", "PUT", "PATCH") and outside_path and not self.upload

    def in_path(self, name: str) -> bool:
        return f"{{{name}}}" in self.path

    def permit(self, access: Access) -> None:
        access.require(self.role)
        if self.function.__name__ not in restrictable.OPERATIONS:
            access.require_all_sources()

    def call(self, access: Access, given: Mapping[str, object], body: object = None) -> Any:
        self.permit(access)
        inputs = msgspec.structs.asdict(validated(given, self.inputs))
        answer = self.function(access, body, **inputs) if self.upload else self.function(access, **inputs)
        return access.translated(answer)


OPERATIONS: list[Operation] = []


def all_operations() -> list[Operation]:
    """An operation is registered when its module is imported."""
    for module in iter_modules([os.path.dirname(__file__)], f"{__package__}."):
        import_module(module.name)
    return OPERATIONS


def is_permitted(access: Access, name: str) -> bool:
    """Whether the operation whose function has this name may be called."""
    try:
        next(each for each in OPERATIONS if each.function.__name__ == name).permit(access)
    except ForbiddenError:
        return False
    return True


def operation(route: str, *, role: Standing = "guest", downloads: tuple[str, ...] = ()) -> Callable[[F], F]:
    """Register the function for a route such as `GET /api/documents/{id}`. A direct call gets the same checks."""
    method, path = route.split()

    def register(function: F) -> F:
        signature = inspect.signature(function)
        fields = [
            (name, each.annotation) if each.default is each.empty else (name, each.annotation, each.default)
            for name, each in signature.parameters.items()
            if name not in ("access", "body")
        ]
        inputs = msgspec.defstruct(f"{function.__name__}_input", fields, kw_only=True, forbid_unknown_fields=True)
        registered = Operation(method, path, function, role, downloads, "body" in signature.parameters, inputs)
        OPERATIONS.append(registered)

        @wraps(function)
        def checked(*arguments: object, **named: object) -> Any:
            given = signature.bind(*arguments, **named).arguments
            access, body = given.pop("access"), given.pop("body", None)
            return registered.call(access, given, body)

        return cast(F, checked)

    return register
