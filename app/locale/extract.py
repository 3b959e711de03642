"""Lets `pybabel extract` find the texts of layouts and trackers. babel.cfg names it."""

import ast
import json
from collections.abc import Iterator
from typing import BinaryIO


def layout_title(
    file: BinaryIO, *_keywords: object, **_options: object
) -> Iterator[tuple[int, str, str, list[str]]]:
    yield 1, "_", json.load(file)["title"], []


def source_texts(
    file: BinaryIO, *_keywords: object, **_options: object
) -> Iterator[tuple[int, str, str, list[str]]]:
    """A tracker's title, and its options as the wizard shows them. Drivers import no locale."""
    for node in ast.walk(ast.parse(file.read())):
        match node:
            case ast.Assign([ast.Name("title")], ast.Constant(str(title))):
                yield node.lineno, "_", title, []
            case ast.Call(
                ast.Name("Option"), [ast.Constant(str(name)), default, ast.Constant(str(text))]
            ):
                yield node.lineno, "_", text[:1].upper() + text[1:], []
                if not isinstance(ast.literal_eval(default), bool):
                    yield node.lineno, "_", name.capitalize(), []
