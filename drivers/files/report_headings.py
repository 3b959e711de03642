"""The headings of fixation reports, as data, and which column each of them picks.

Headings are patterns, best first, for names in lower case without spaces, marks or a unit.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from .table import Heading

_ID = "(id|name|nr|no|num|number|code|label|index|idx|n)?"
IDENTITY = {
    "participant": "recordingsessionlabel "
    f"(participant|respondent){_ID} (subject|subj|sub|sbj){_ID} "
    f"(observer|person|viewer|reader|worker|pp|ppt|vp|proband|wearer){_ID} "
    "user(id|name)|pid|sid|prolific(p)?id datafile",
    "recording": f"recording{_ID} (session|run){_ID}",
    "block": f"block{_ID} sectionid",
    "trial": f"trialindex trialsequence trial trial{_ID} mediaid",
    "stimulus": "presentedstimulusname presentedmedianame (source)?stimul(us|i)(name|label|file)? "
    "medianame (image|picture|img|pic|stim)(name|file|filename)? "
    "(stimulus|stim|image|picture|img|pic)id media|slide|scene",
    "task": "",
}
"""What tells trials apart, in a table of fixations or of samples."""

_FIX = "(currentfix|fixation|fix|event)?"
ROW_CLOCKS = "recordingtimestamp timestamp time|t (eyetracker|computer|local)timestamp"
"""These give the time of a row, which may be any sample of its fixation."""
EVENT_KINDS = "eyemovementtype|gazeeventtype eventtype"
SURE_KINDS = f"{EVENT_KINDS} category"
"""Under other headings, "fixation" may be the cross that starts a trial."""
_COMMON = IDENTITY | {
    "duration": f"(fixation|fix)(duration|dur|length) {_FIX}(duration|dur)",
    "start": f"{_FIX}(start|onset|begin)(trial)?(time|timestamp|t)? stime|tstart|timestart "
    + ROW_CLOCKS,
    "end": f"{_FIX}(end|offset|stop)(trial)?(time|timestamp|t)? etime|tend|timeend",
    "number": "(currentfix|fixation|fix)(index|idx|id|number|num|nr|no|seq) countintrial",
    "kind": f"{SURE_KINDS} event type label name class",
    "eye": "eye(used|lr)?",
    "valid": "onsu?rf fixationdetected(onsurface|inreferenceimage)",
    "event": "event|studioevent|mouseevent|keypressevent",
    "sensor": "sensor",
}
EYE_SENSORS = ("", "eye tracker", "et")


class Maker(NamedTuple):
    """One program's report, which is known by its heading for x. That for y is alike."""

    name: str
    x: str
    headings: Mapping[str, str] = {}
    """By role. They are tried before those that any table may have."""
    sign: str = ".*"
    """A heading that it has too, where that for x is not its alone."""
    fractions: bool = False
    y_up: bool = False
    scene: str = ""
    """Headings which show that places are in a scene camera, unless a surface is judged."""


ANY_TABLE = Maker(
    "table",
    "(fixation|fix)(pos|position|location|loc)?x|x(fixation|fix) x axp "
    "(pos|position|location|loc|mean|avg|average|cent(er|re|roid)|coord|coordinate)x "
    "x(pos|position|loc|mean|avg|coord|coordinate) (mean|avg)?gaze(point|pos)?x",
)
MAKERS = (
    Maker("Data Viewer", "currentfixx", {"duration": "currentfixduration"}),
    Maker(
        "Tobii",
        "mappedfixationpointx fixationpointx",
        {
            "duration": "(gaze|eyemovement)eventduration",
            "number": "eyemovementtypeindex fixationindex eventindex",
            "block": "interval",
            "left": "presentedmediapositionx",
            "top": "presentedmediapositiony",
            "width": "(presented)?mediawidth",
            "height": "(presented)?mediaheight",
        },
        scene="gazepoint3dx|gyrox",
    ),
    Maker(
        "Gazepoint",
        "fpogx",
        {"duration": "fpogd", "start": "fpogs", "number": "fpogid", "valid": "fpogv"},
        fractions=True,
    ),
    Maker("SMI", "fixationpositionx positionx locationx", sign="eventtype|category|eyelr"),
    Maker("SMI glasses", "visualintakepositionx", scene=".*"),
    Maker("Pupil Core", "normposx", {"number": "id"}, fractions=True, y_up=True, scene=".*"),
    Maker("Neon", "fixationx", sign="starttimestamp", scene=".*"),
    Maker(
        "iMotions",
        "fixationx",
        {"participant": "respondentname name"},
        sign="fixationseq|eventsource|studyname|sourcestimuliname|respondentname",
    ),
    Maker("OGAMA", "posx", {"duration": "length"}, sign="trialsequence|countintrial|subjectname"),
    ANY_TABLE,
)

_UNIT_SUFFIX = re.compile(
    r"(?:[._]+|(?<=duration)(?=ms)|(?<=time)(?=ms))"
    r"((?:(?:dacs|mcs|adcs)[._]*)?(?:px|norm)|ms|msec|s|secs?|seconds|[uµμ]s|ns|pix|pixels?"
    r"|normalized|deg|dva)[._]*$"
)
"""Also as R rewrites a heading: Fixation.point.X..MCS.px."""
_PLACE_UNITS = ("mcspx", "px|pix|^$", "norm")
"""Tobii has one heading for several units. The picture's own pixels serve best."""


def bare(name: str) -> str:
    return re.sub(r"[\W_]", "", _UNIT_SUFFIX.sub("", name))


def unit_of(heading: Heading, at: int) -> str:
    suffix = _UNIT_SUFFIX.search(heading.names[at])
    return re.sub("[ ._]", "", heading.units[at] or (suffix[1] if suffix else ""))


def matching(patterns: str, names: list[str]) -> list[int]:
    """The columns that `patterns` pick, best first."""
    keys = [bare(name) if len(name) < 60 else "" for name in names]
    found = (
        at for its in patterns.split() for at, key in enumerate(keys) if re.fullmatch(its, key)
    )
    return list(dict.fromkeys(found))


def places(maker: Maker, heading: Heading) -> list[tuple[int, int]]:
    """The pairs of columns that may be x and y, best first."""
    keys = [(bare(name), unit_of(heading, at)) for at, name in enumerate(heading.names)]
    pairs = [
        (at, keys.index(partner))
        for at in matching(maker.x, heading.names)
        for key, unit in [keys[at]]
        for cut in range(len(key))
        if key[cut] == "x" and (partner := (f"{key[:cut]}y{key[cut + 1 :]}", unit)) in keys
    ]

    def rank(pair: tuple[int, int]) -> list[bool]:
        return [not re.search(unit, keys[pair[0]][1]) for unit in _PLACE_UNITS]

    return sorted(pairs, key=rank)


def candidates(maker: Maker, names: list[str]) -> dict[str, list[int]]:
    """For each role but x and y, the columns that may have it."""
    return {
        role: matching(f"{maker.headings.get(role, '')} {_COMMON.get(role, '')}", names)
        for role in {*_COMMON, *maker.headings}
    }
