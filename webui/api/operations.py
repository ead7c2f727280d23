"""Makes a typed function an operation of the API. Its signature checks the input and becomes the description."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

import msgspec
from flask import Blueprint, Response, abort, request

from skmt.validation import validated
from webui.access.guard import require_owner
from webui.context import current_collection

F = TypeVar("F", bound=Callable[..., Any])
Id = Annotated[int, msgspec.Meta(ge=1, le=2**53)]
Name = Annotated[str, msgspec.Meta(min_length=1, max_length=4000)]
Query = Annotated[str, msgspec.Meta(max_length=20_000, description="A query in SKMT's query language.")]

_BODY_BYTES = 16 * 1024**2

blueprint = Blueprint("api", __name__)


@dataclass(frozen=True, slots=True)
class Operation:
    method: str
    path: str
    """With `{name}` for each parameter in it."""
    function: Callable[..., Any]
    owner_only: bool
    downloads: tuple[str, ...]
    """The media types of an answer that is a file."""
    upload: bool
    """The request's body is a file, and so its parameters are in the address."""
    inputs: type[msgspec.Struct]
    lists: frozenset[str]
    """The parameters that may be repeated."""

    @property
    def takes_json(self) -> bool:
        outside_path = any(not self.in_path(name) for name in self.inputs.__struct_fields__)
        return self.method in ("POST", "PUT", "PATCH") and outside_path and not self.upload

    def in_path(self, name: str) -> bool:
        return f"{{{name}}}" in self.path

    def answer(self, **from_path: str) -> Response:
        if self.owner_only:
            require_owner()
        given = self._body() if self.takes_json else self._query_string()
        inputs = msgspec.structs.asdict(validated(given | from_path, self.inputs))
        result = current_collection().repairing(lambda: self.function(**inputs))
        if isinstance(result, Response):
            return result
        return Response(status=204) if result is None else json_response(result)

    def _body(self) -> dict[str, object]:
        request.max_content_length = _BODY_BYTES
        try:
            return msgspec.json.decode(request.get_data() or b"{}", type=dict[str, object])
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            fault = f" {error}." if str(error).startswith("JSON is malformed") else ""
            abort(400, f'The body must be a JSON object: {{"name": "value", …}}.{fault}')

    def _query_string(self) -> dict[str, object]:
        """A parameter with nothing after its `=` counts as not given."""
        return {
            name: values if name in self.lists else values[0] for name, values in request.args.lists() if any(values)
        }


OPERATIONS: list[Operation] = []


def operation(
    route: str, *, owner_only: bool = False, downloads: tuple[str, ...] = (), upload: bool = False
) -> Callable[[F], F]:
    """Serve the function at a route such as `GET /api/documents/{id}`. Pages can still call it directly."""
    method, path = route.split()

    def register(function: F) -> F:
        fields = [
            (name, each.annotation) if each.default is each.empty else (name, each.annotation, each.default)
            for name, each in inspect.signature(function).parameters.items()
        ]
        inputs = msgspec.defstruct(f"{function.__name__}_input", fields, kw_only=True, forbid_unknown_fields=True)
        lists = frozenset(name for name, annotation, *_ in fields if _is_list(annotation))
        served = Operation(method, path, function, owner_only, downloads, upload, inputs, lists)
        OPERATIONS.append(served)
        blueprint.add_url_rule(re.sub(r"{(\w+)}", r"<\1>", path), function.__name__, served.answer, methods=[method])
        return function

    return register


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def _is_list(annotation: object) -> bool:
    info = msgspec.inspect.type_info(annotation)
    return isinstance(getattr(info, "type", info), msgspec.inspect.CollectionType)
