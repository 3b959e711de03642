"""The pictures of the pain scale and the body map, as SVG."""

SIZE_PX = 512
"""The side of these drawings, and the longest side at which any button's picture is kept."""
_INK, _SKIN, _SORE = "#2b3543", "#9aa8ba", "#e0301e"
_PAIN_COLOURS = (
    *("#5cc27a", "#7fcb6b", "#a5d35e", "#cbd955", "#f0dc50", "#f8c846"),
    *("#f9b040", "#f7953d", "#f37a3f", "#ee6045", "#e8484a"),
)


def _limb(path: str, width: float) -> str:
    return f'<path d="{path}" fill="none" stroke="FILL" stroke-width="{width}"/>'


def _patch(path: str) -> str:
    return f'<path d="{path}" fill="FILL" stroke="FILL" stroke-width="2"/>'


_LEFT = {
    "arm": _limb("M33 31L27 43L23 53", 7),
    "leg": _limb("M44 64L42 77L42 89", 9),
    "hand": '<circle cx="20.5" cy="59" r="4.6" fill="FILL"/>',
    "foot": _limb("M42 95L35 96", 6),
    "shoulder": '<circle cx="37" cy="27" r="5.5" fill="FILL"/>',
}
"""As in a mirror, so the person's left is on their left."""
_FIGURE = {
    "neck": _limb("M50 17V23", 7),
    "chest": _patch("M39 24H61L60 39H40Z"),
    "stomach": _patch("M40 41H60V51H40Z"),
    "hips": _patch("M40 53H60L61 61H39Z"),
    "head": '<circle cx="50" cy="10" r="8.5" fill="FILL"/>',
    **{f"left-{part}": shape for part, shape in _LEFT.items()},
    **{
        f"right-{part}": f'<g transform="matrix(-1 0 0 1 100 0)">{shape}</g>'
        for part, shape in _LEFT.items()
    },
}
_FROM_BEHIND = {"back": ("chest", "stomach"), "bottom": ("hips",)}
_FACE = {
    "shoulders": _patch("M12 98Q14 86 38 85H62Q86 86 88 98Z"),
    "neck": _patch("M39 66H61V85H39Z"),
    "ears": _limb("M21 39V47M79 39V47", 11),
    "face": '<ellipse cx="50" cy="40" rx="27" ry="33" fill="FILL"/>',
    "head": _patch("M25 30A26 32 0 0 1 75 30Z"),
    "eyes": _limb("M39 41V42M61 41V42", 9),
    "mouth": _limb("M41 58Q50 60 59 58", 6),
}


def _svg(shapes: str) -> bytes:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" '
        f'width="{SIZE_PX}" height="{SIZE_PX}" viewBox="0 0 100 100">'
        f'<g stroke-linecap="round" stroke-linejoin="round">{shapes}</g></svg>'
    ).encode()


def _pain(level: int) -> bytes:
    """The smile turns down, the brows rise inwards, and at last the eyes shut."""
    bend, brow = 17 - 3.6 * level, 0.9 * max(level - 2, 0)
    lips = 63 + 1.1 * level
    eyes = "M29 40L40 44L29 48M71 40L60 44L71 48" if level > 7 else "M36 41V46M64 41V46"
    lines = (
        f"{eyes}M27 32L42 {31 - brow:.1f}M73 32L58 {31 - brow:.1f}"
        f"M31 {lips:.1f}Q50 {lips + bend:.1f} 69 {lips:.1f}"
    )
    return _svg(
        f'<circle cx="50" cy="50" r="45" fill="{_PAIN_COLOURS[level]}" stroke="{_INK}" '
        f'stroke-width="3"/><path d="{lines}" fill="none" stroke="{_INK}" stroke-width="4.5"/>'
    )


def _body(part: str) -> bytes:
    shapes, sore = _FACE if part in _FACE else _FIGURE, _FROM_BEHIND.get(part, (part,))

    def fill(name: str) -> str:
        is_feature = name in ("eyes", "mouth")
        return _SORE if name in sore else _INK if is_feature else _SKIN

    drawn = "".join(shape.replace("FILL", fill(name)) for name, shape in shapes.items())
    if part in _FROM_BEHIND:
        drawn += _limb("M50 25V50M50 55V61", 1.5).replace("FILL", _INK)
    elif shapes is _FIGURE:
        drawn += _limb("M47 9V9.2M53 9V9.2M48 14H52", 1.8).replace("FILL", _INK)
    return _svg(drawn)


BODY_PARTS = (
    *("eyes", "ears", "head", "mouth", "neck"),
    *("left-arm", "left-shoulder", "chest", "right-shoulder", "right-arm"),
    *("left-hand", "back", "stomach", "bottom", "right-hand"),
    *("left-foot", "left-leg", "hips", "right-leg", "right-foot"),
)
"""In rows of five, they lie as on the body."""
DRAWINGS = {f"pain-{level}.svg": _pain(level) for level in range(len(_PAIN_COLOURS))} | {
    f"body-{part}.svg": _body(part) for part in BODY_PARTS
}
