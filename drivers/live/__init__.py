"""Live sources. Each module here that defines a `Source` is offered under that source's name."""

import importlib
import pkgutil

from ..source import Source


def source_types() -> dict[str, type[Source]]:
    found: dict[str, type[Source]] = {}
    for module in pkgutil.iter_modules(__path__):
        for value in vars(importlib.import_module(f"{__name__}.{module.name}")).values():
            if isinstance(value, type) and issubclass(value, Source) and "name" in vars(value):
                found[value.name] = value
    return found
