"""Makes any picture one that is quick and safe to show, and that tells nothing else."""

import io
import re
import struct
import warnings
from xml.etree import ElementTree

from PIL import Image, ImageOps

from ....stimuli.errors import YarbusError
from ...locale import _
from ..media import MediaFolder
from .drawings import DRAWINGS, SIZE_PX

MAX_MB, MAX_MEGAPIXELS = 30, 80
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP")
_SVG_BYTES, _SVG_ELEMENTS, _SVG_DEPTH = 2**20, 10_000, 32
_INSIDE = re.compile(r"#([^)'\";]+)")
_OUTSIDE = re.compile(r"url\(\s*['\"]?\s*[^#'\"\s]|@import")


def prepared(data: bytes) -> tuple[bytes, str]:
    """The picture to keep, and its suffix. A photograph is upright, small and without metadata."""
    if len(data) > MAX_MB * 2**20:
        raise YarbusError(_("It is not a file of at most {size} MB.").format(size=MAX_MB))
    if data[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        _check_drawing(data)
        return data, ".svg"
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if image.width * image.height > MAX_MEGAPIXELS * 1e6:
                raise Image.DecompressionBombError
            image.draft(None, (SIZE_PX, SIZE_PX))
            image = ImageOps.exif_transpose(image)
    except Image.DecompressionBombError:
        message = _("The picture has over {count} million pixels.")
        raise YarbusError(message.format(count=MAX_MEGAPIXELS)) from None
    except (OSError, ValueError, SyntaxError, struct.error):
        raise _no_picture() from None
    if image.mode == "I;16":  # converting it would clip it to white
        image = image.point(lambda value: value / 256)
    image = image.convert("RGBA")
    image.thumbnail((SIZE_PX, SIZE_PX))
    file = io.BytesIO()
    Image.frombytes("RGBA", image.size, image.tobytes()).save(file, "PNG")  # the pixels alone
    return file.getvalue(), ".png"


def stored_bytes(media: MediaFolder, name: str) -> bytes:
    """Of a button's picture or sound."""
    return DRAWINGS.get(name) or media.path(name).read_bytes()


def _check_drawing(data: bytes) -> None:
    """Whatever shows an SVG would open the files that it names."""
    too_much = YarbusError(_("The drawing is too complex, or refers to other files."))
    if len(data) > _SVG_BYTES:
        raise too_much
    try:
        root = ElementTree.fromstring(data)
        # Parsed, since another encoding or an entity would hide one from a search of the bytes.
        instructions = [its.text for _event, its in ElementTree.iterparse(io.BytesIO(data), ["pi"])]
    except (ElementTree.ParseError, ValueError, LookupError):
        raise _no_picture() from None
    if _local(root.tag) != "svg":
        raise _no_picture()
    if any(text.startswith("xml-stylesheet") for text in instructions):
        raise too_much
    # A part counts each time that it is used, since a few lines can repeat one a billion times.
    named = {element.get("id"): element for element in reversed([*root.iter()])}
    parts = {
        element: [*element, *(named[name] for name in _used(element) if name in named)]
        for element in root.iter()
    }
    level, count = [root], 1
    for _depth in range(_SVG_DEPTH):
        if (count := count + sum(len(parts[element]) for element in level)) > _SVG_ELEMENTS:
            raise too_much
        level = [part for element in level for part in parts[element]]
    if level or any(map(_refers_outside, parts)):
        raise too_much


def _used(element: ElementTree.Element) -> list[str]:
    return [name.strip() for value in element.attrib.values() for name in _INSIDE.findall(value)]


def _refers_outside(element: ElementTree.Element) -> bool:
    links = (to for name, to in element.items() if _local(name) == "href")
    return (
        _local(element.tag) in ("image", "feImage")
        or any(not to.startswith("#") for to in links)
        or any(map(_OUTSIDE.search, (element.text or "", *element.attrib.values())))
    )


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _no_picture() -> YarbusError:
    return YarbusError(_("It is not a picture in JPEG, PNG, GIF, WebP, BMP or SVG."))
