"""A stored format is not whatever its class happens to be."""

import importlib
import json
import pkgutil
from pathlib import Path

import msgspec

import yarbus.app
from yarbus.app.formats.recording.records import Record
from yarbus.app.formats.storage import Stored

PINNED = Path(__file__).parents[1] / "stored" / "shapes.json"


def shapes():
    """Each field of each stored type, with its kind. A star marks those that have no default."""
    names = (its.name for its in pkgutil.walk_packages(yarbus.app.__path__, "yarbus.app."))
    modules = [importlib.import_module(name) for name in names if ".gui" not in name]
    types = {its.type for m in modules for its in vars(m).values() if isinstance(its, Stored)}
    _, found = msgspec.json.schema_components([Record, *types], ref_template="{name}")

    def kind(field):
        field = {name: its for name, its in field.items() if name not in ("default", "title")}
        return json.dumps(field, sort_keys=True).replace('"', "")

    return {
        name: {
            field + "*" * (field in its.get("required", ())): kind(shape)
            for field, shape in its.get(
                "properties", dict(enumerate(its.get("prefixItems", ())))
            ).items()
            for field in [str(field)]
        }
        for name, its in sorted(found.items())
    }


def test_every_stored_type_has_the_shape_that_is_pinned():
    assert shapes() == json.loads(PINNED.read_text())
