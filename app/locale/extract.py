"""Lets `pybabel extract` find the layouts' titles. babel.cfg names it."""

import json
from collections.abc import Iterator
from typing import BinaryIO


def layout_title(
    file: BinaryIO, *_keywords: object, **_options: object
) -> Iterator[tuple[int, str, str, list[str]]]:
    yield 1, "_", json.load(file)["title"], []
