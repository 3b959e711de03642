"""Which columns of a table hold the time, the gaze and its validity, by their headings."""

import re
from typing import Literal, NamedTuple

from ...stimuli.errors import YarbusError
from .gaze_file import Request
from .table import Heading, find_heading

_TIMES = (
    "timetick", "t", "recordingtimestamp", "gazetimestamp", "systemtimestamp", "recordingtime",
    "time", "timestamp", "eyetrackertimestamp", "devicetimestamp", "timesignal", "ts", "",
)  # fmt: skip
_TIME_LIKE = re.compile(r"time(?!line|zone|out)|stamp|clock|elapsed|zeit|temps|tiempo")
_TIME_UNITS = {
    "s": "s|secs?|seconds?",
    "ms": "ms|msecs?|millis|milliseconds?",
    "us": "[uµμ\ufffd]s|usecs?|micros|microseconds?",
    "ns": "ns|nsecs?|nanos|nanoseconds?",
}
_GAZES = (
    "gazepoint", "gaze", "bpog", "por", "pog", "pointofregard", "gazepos", "gazeposition",
    "gazepointondisplayarea", "gazepositiononsurface",
    "gazepositioninreferenceimage", "screen", "gazescreen", "screengaze", "",
    "pos", "position", "coordinate", "coord", "point", "pred", "raw", "gazeraw", "avg", "etgaze",
)  # fmt: skip
"""What is left of a heading without its axis, eye and unit; the best first."""
_EYES = {"": "^b(?=por)|^$", "left": "left|^l|l$", "right": "right|^r|r$"}
_PLACE_UNIT = re.compile(r"(px|pix|pixels?|norm|normali[sz]ed|deg|dva|mm|cm|pct|percent)$")
_VALID = re.compile(
    r"(gaze|gazepoint|is|tracking|tobii)?(valid|validity|tracked)(code)?|[blr]?pogv"
)
_ON_SURFACE = re.compile(r"onsu?rf|gazedetected(onsurface|inreferenceimage)")
_CONFIDENCE = re.compile(r"(gaze|tracking)?conf(idence)?")
_NOT_SAMPLES = {
    r"start.timestamp.*(norm_pos|fixation.x)": "fixations, not samples. Read it with yarbus study",
    r"\bnorm_pos_x|azimuth.\[deg|gaze.point.3d.x|\bworn\b|gaze2d": (
        "gaze in a scene camera's picture, not on a screen. Map it to the screen as a surface "
        "in the tracker's software, and export that"
    ),
    r"Table Header for Fixations": (
        "SMI events, and no gaze samples. Export raw data, or read its fixations with yarbus study"
    ),
}
_SIGNS_OF_FIXATIONS = re.compile(r"(fix|fixation|currentfix)?(dur|duration|start|end)(ms|s|time)?")


Validity = Literal["flag", "code", "confidence", "score", "status", "state"]
"""A score is a confidence on an unknown scale, so only 0 is known to mean lost."""


class EyeColumns(NamedTuple):
    """The indices of one eye's columns.

    If `x` and `y` are the same, its cells are pairs such as (0.2, 0.4).
    """

    x: int
    y: int
    valid: tuple[int, ...] = ()
    """It was seen if any of these says so."""


class ColumnMapping(NamedTuple):
    """Which columns of a table make a sample, and in what units."""

    format: str
    t: int | None
    time_unit: str | None
    eyes: list[EyeColumns]
    coordinates: str | None = None
    """None if only the values can tell."""
    origin: tuple[float, float] = (0.0, 0.0)
    """As shares of the screen. y runs up unless it is at the top; x runs left from the right."""
    validity: Validity = "flag"
    on_surface: int | None = None
    """Where this is false, gaze is lost, whatever its validity."""


def time_unit_named(word: str) -> str | None:
    return next((u for u, words in _TIME_UNITS.items() if re.fullmatch(words, word.lower())), None)


def keys_of(names: list[str]) -> list[str]:
    return [re.sub(r"[\W_]", "", name) for name in names]


def has_gaze(names: list[str]) -> bool:
    return bool(_pairs(keys_of(names), [""] * len(names)))


def refuse_other_kinds(request: Request) -> None:
    # Below a heading for gaze, a word such as "worn" is only some cell's text.
    heading = find_heading(request.head, request.path, has_gaze)
    top = request.head[:20_000].splitlines()[: heading.line if heading else None]
    for sign, content in _NOT_SAMPLES.items():
        if any(re.search(sign, line[:5000], re.IGNORECASE) for line in top):
            raise YarbusError(f"{request.path} holds {content}.")


def may_be_fixations(names: list[str]) -> bool:
    return any(_SIGNS_OF_FIXATIONS.fullmatch(key) or key == "fpogd" for key in keys_of(names))


def plan_for(request: Request, heading: Heading, t: int | None) -> ColumnMapping:
    keys = keys_of(heading.names)
    given = {
        role: heading.place(its, request.path) for role, its in (request.columns or {}).items()
    }
    pairs = (
        {"": EyeColumns(given["x"], given["y"])} if "x" in given else _pairs(keys, heading.units)
    )
    if not pairs:
        raise YarbusError(f"{request.path} has gaze on the media only. Export it in DACS px.")
    eyes = _with_validity(pairs, keys, _VALID)
    if "bpogv" in keys and "x" not in given:
        eyes = [eyes[0]._replace(valid=(keys.index("bpogv"),))]
    unit = None if t is None else _time_unit(heading, t)
    plan = _known(ColumnMapping("table", t, unit, eyes, _coordinates(heading, eyes[0].x)), keys)
    if "valid" in given:
        plan = _judged_by(plan, given["valid"])._replace(validity=_validity(keys[given["valid"]]))
    elif plan.format == "table" and (flags := [at for eye in eyes for at in eye.valid]):
        plan = plan._replace(validity=_validity(keys[flags[0]]))
    elif plan.format == "table":
        plan = plan._replace(eyes=_with_validity(pairs, keys, _CONFIDENCE), validity="score")
    for at in (t, *(place for eye in plan.eyes for place in eye[:2])):
        named = list(zip(heading.names, heading.units, strict=True))
        if at is not None and named.count(named[at]) > 1:
            raise YarbusError(f"{request.path} has two columns called {heading.names[at]}.")
    surfaces = (at for at, key in enumerate(keys) if _ON_SURFACE.fullmatch(key))
    return plan._replace(on_surface=next(surfaces, None))


def _with_validity(
    pairs: dict[str, EyeColumns], keys: list[str], sign: re.Pattern[str]
) -> list[EyeColumns]:
    flags = {
        side: tuple(
            at for at, key in enumerate(keys) if any(map(sign.fullmatch, _rests(key, side)))
        )
        for side in _EYES
    }
    return [
        eye._replace(valid=flags[side] or (flags[""] if side else flags["left"] + flags["right"]))
        for side, eye in pairs.items()
    ]


def _validity(key: str) -> Validity:
    return "code" if "tobii" in key else "confidence" if "conf" in key else "flag"


def _known(plan: ColumnMapping, keys: list[str]) -> ColumnMapping:
    """What a maker's table means and does not say."""
    has = set(keys).issuperset
    if has({"bpogx", "bpogy"}):
        return plan._replace(format="Gazepoint", coordinates="fraction")
    if has({"validityleft", "pupilvalidityleft"}):
        return plan._replace(format="PyGaze's Tobii log")
    if has({"validityleft", "validityright"}) and any("gazepointx" in key for key in keys):
        return plan._replace(format="Tobii", validity="code")
    if has({"onsurf", "confidence"}) or has({"onsrf", "confidence"}):
        plan = plan._replace(format="Pupil surface", coordinates="fraction", origin=(0.0, 1.0))
        return _judged_by(plan, keys.index("confidence"))._replace(validity="confidence")
    if has({"devicetime", "loggedtime", "status"}):
        plan = plan._replace(format="ioHub", time_unit="s", origin=(0.5, 0.5))
        return _judged_by(plan, keys.index("status"))._replace(validity="status")
    if has({"rawx", "avgx", "state"}):
        plan = plan._replace(format="Eye Tribe", validity="state")
        return _judged_by(plan, keys.index("state"))
    if has({"time", "type"}) and any("porx" in key for key in keys):
        # Its validity columns differ between trackers. A lost eye is at 0, 0 in all.
        return plan._replace(format="SMI", eyes=[EyeColumns(*eye[:2]) for eye in plan.eyes])
    return plan


def _judged_by(plan: ColumnMapping, at: int) -> ColumnMapping:
    return plan._replace(eyes=[eye._replace(valid=(at,)) for eye in plan.eyes])


def time_columns(request: Request, heading: Heading) -> list[int]:
    """Those that may hold a sample's time, best first."""
    if request.columns and "t" in request.columns:
        return [heading.place(request.columns["t"], request.path)]
    ranks = {}
    for at, name in enumerate(heading.names):
        *words, last = name.split("_")
        key = "".join(words) if time_unit_named(last) else keys_of([name])[0]
        if key == "timetick" and not heading.units[at]:  # ticks of an unknown length
            ranks[at] = len(_TIMES) + 1
        elif name and key in _TIMES:
            ranks[at] = _TIMES.index(key)
        elif _TIME_LIKE.search(key) and not re.search("start|end|date$|reaction|response", key):
            ranks[at] = len(_TIMES)
    return sorted(ranks, key=ranks.__getitem__)


def _time_unit(heading: Heading, at: int) -> str | None:
    last = re.sub(r"^time(stamp)?(s$)?", "", heading.names[at].split("_")[-1])
    return time_unit_named(heading.units[at]) or time_unit_named(last)


def _rests(key: str, side: str) -> list[str]:
    """`key` without the word for that eye, in each way that it can be read."""
    key = re.sub("eye", "", key)
    rests = [key[: found.start()] + key[found.end() :] for found in re.finditer(_EYES[side], key)]
    return rests if side else [key, *rests]


def _pairs(keys: list[str], units: list[str]) -> dict[str, EyeColumns]:
    """The best gaze in the table: that of both eyes at once, or else of each."""
    found: dict[tuple[int, bool, bool], dict[str, EyeColumns]] = {}
    places = {named: at for at, named in enumerate(zip(keys, units, strict=True))}
    for at, (key, unit) in enumerate(zip(keys, units, strict=True)):
        if (
            len(key) > 60
            or "mcs" in unit
            or (key.endswith("rawx") and "avgx" not in keys and "type" in keys)
        ):
            continue  # relative to the media; SMI's pupil in its camera
        bare = _PLACE_UNIT.sub("", key)
        partners = {
            bare[:cut] + bare[cut + 1 :]: places.get((key[:cut] + "y" + key[cut + 1 :], unit))
            for cut, letter in enumerate(bare)
            if letter == "x"
        }
        if key.endswith("ondisplayarea"):
            partners[key] = at
        in_px = bool(re.search("px|pix", unit + key)) or (bare == key and not unit)
        for side in _EYES:
            for stem, y in partners.items():
                for rest in _rests(stem, side):
                    if y is not None and rest in _GAZES:
                        rank = (_GAZES.index(rest), not in_px, bool(side))
                        found.setdefault(rank, {}).setdefault(side, EyeColumns(at, y))
    return found[min(found)] if found else {}


def _coordinates(heading: Heading, at: int) -> str | None:
    said = keys_of(heading.names)[at] + " " + heading.units[at]
    if re.search("%|pct|percent", heading.names[at] + heading.units[at]):
        return "percent"
    for coordinates, sign in (
        ("fraction", "norm|displayarea"),
        ("px", "px|pix"),
        ("raw", r"(deg|degrees|dva|°|mm|cm)\s*$"),
    ):
        if re.search(sign, said):
            return coordinates
    return None
