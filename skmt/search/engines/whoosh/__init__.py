"""Whoosh, with a codec of arrays.

Whoosh imports some functions that SKMT never calls, whose modules take longer to load than a search takes. So it is
imported here with stand-ins for those, which load them when called.
"""

import sys
import threading
from collections.abc import Callable
from importlib import import_module
from types import ModuleType

_DEFERRED = {
    "html": "escape",
    "urllib.request": "urlretrieve",
    "whoosh.lang.dmetaphone": "double_metaphone",
    "whoosh.lang.morph_en": "variations",
    "whoosh.lang.porter": "stem",
}


def _deferred(module: str, name: str) -> Callable[..., object]:
    return lambda *arguments, **options: getattr(import_module(module), name)(*arguments, **options)


def _import_whoosh() -> None:
    missing = _DEFERRED.keys() - sys.modules.keys()
    for module in missing:
        sys.modules[module] = ModuleType(module)
        setattr(sys.modules[module], _DEFERRED[module], _deferred(module, _DEFERRED[module]))
    try:
        import_module("whoosh.query")
        import_module("whoosh.fields")
    finally:
        for module in missing:
            del sys.modules[module]


if threading.active_count() == 1:  # Another thread might take a stand-in for the module.
    _import_whoosh()
