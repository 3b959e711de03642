"""A text-entry study's results as tables, as a figure, and as one HTML file."""

import math
from collections.abc import Sequence
from html import escape
from pathlib import Path

from .... import __version__
from ....stimuli.errors import YarbusError
from ...tracking.sources import SourceChoice
from ..html import STYLE, html_image, html_table
from ..plots import save_figure
from ..tables import text_file, write_table
from .plots import rate_plot
from .scores import Means, PhraseScore
from .statistics import COMPARED, Comparison, Estimate, TextEntryResults

_MEASURES = {
    "wpm": ("Words a minute", 1, 1),
    "uncorrected_error": ("Uncorrected errors, %", 100, 1),
    "corrected_error": ("Corrected errors, %", 100, 1),
    "selections_per_character": ("Selections a character", 1, 2),
    "first_guess_rate": ("First guess right, %", 100, 0),
}
"""Each one's title, scale and decimals."""


def origin_of(scores: Sequence[PhraseScore]) -> str:
    """Whose gaze it was. Simulated and real people are never averaged together."""
    sources = [SourceChoice(name) for name in sorted({score.source for score in scores})]
    simulated = [source.is_simulated for source in sources]
    if all(simulated):
        return "Simulated people"
    if any(simulated):
        raise YarbusError("Those sittings mix simulated and real people. Give each a folder.")
    names = (
        f"{source.name} (not gaze)" if source.is_pointer else source.name for source in sources
    )
    return f"Real people, by {' and '.join(names)}"


def summary_lines(results: TextEntryResults) -> list[str]:
    headings = ("people", "wpm", "SD", "uncorr. %", "corr. %", "sel./char", "first %")
    lines = [f"{origin_of(results.scores)}: {len(results.scores)} phrases"]
    lines.append(f"{'method':10}" + "".join(f"{heading:>10}" for heading in headings))
    for method, summary in results.summary.items():
        wpm, *others = (_shown(name, value.mean) for name, value in summary.items())
        cells = (len(results.people[method]), wpm, _shown("wpm", summary["wpm"].sd), *others)
        lines.append(f"{method:10}" + "".join(f"{cell:>10}" for cell in cells))
    return lines


def write_text_entry_report(folder: Path, results: TextEntryResults, name: str) -> None:
    origin = origin_of(results.scores)
    write_table(folder / "text_entry.csv", PhraseScore._fields, results.scores)
    people = [(p, m, *means) for m, own in results.people.items() for p, means in own.items()]
    summary = [(m, n, *value) for m, own in results.summary.items() for n, value in own.items()]
    blocks = [
        (m, b, *wpm) for m, curve in results.curves.items() for b, wpm in curve.blocks.items()
    ]
    for part, columns, rows in (
        ("people", ("participant", "method", *Means._fields), people),
        ("summary", ("method", "measure", *Estimate._fields), summary),
        ("learning", ("method", "block", *Estimate._fields), blocks),
        ("comparisons", Comparison._fields, map(_with_small_p, results.comparisons)),
    ):
        marked = ((*row, origin) for row in rows)
        write_table(folder / f"text_entry_{part}.csv", (*columns, "data"), marked)
    save_figure(rate_plot(results, origin), folder / "text_entry.svg")
    with text_file(folder / "report.html") as file:
        file.write(_page(results, name, origin))


def _with_small_p(row: Comparison) -> list[object]:
    """A table's fixed decimals would turn a small p into 0."""
    p_values = ("p", "p_holm", "wilcoxon_p")
    return [f"{value:.6g}" if name in p_values else value for name, value in row._asdict().items()]


def _page(results: TextEntryResults, name: str, origin: str) -> str:
    scores = results.scores
    people = len({score.participant for score in scores})
    summary = html_table(
        ["Method", "People", *(title for title, _scale, _decimals in _MEASURES.values())],
        (
            [method, len(results.people[method]), *(_with_sd(*named) for named in own.items())]
            for method, own in results.summary.items()
        ),
    )
    caution = (
        " A simulated person does not learn, tire or leave mistakes, so these figures test the"
        " procedure, and say little about people."
    ) * SourceChoice(scores[0].source).is_simulated
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Text entry: {escape(name)}</title>
<style>{STYLE}</style>
<h1>Text entry: {escape(name)}</h1>
<p><b>{escape(origin)}.</b> Participants: {people}. Timed phrases: {len(scores)}, of which
{sum(score.interrupted for score in scores)} were interrupted and
{sum(not score.transcribed for score in scores)} left empty.{caution}</p>
<h2>Means over people (SD)</h2>
{summary}
{html_image(rate_plot(results, origin), "Words a minute by method, and by block")}
<h2>Paired comparisons</h2>
{_comparisons(results)}
<h2>Learning</h2>
{_learning(results)}
<h2>Method</h2>
<p><i>dwell</i> is the baseline: a dwell on each letter, with an adjustable dwell time and the same
predictions. <i>words</i> traces a word at a time, <i>sentences</i> traces whole sentences, and
<i>random</i> traces words on keys that are shuffled at each word. Practice is left out, and
capitals are ignored. Each person's phrases are averaged first, so the person is the unit.</p>
<p>Words a minute is (|T| − 1) / S × 60 / 5 for a transcribed text T (Wobbrock 2007). S runs from
when the keyboard appears to the last change of the text, less any pauses. It usually starts at the
first character, but a traced word or sentence arrives whole; so these rates are slightly low, for
every method. The uncorrected and corrected error rates are INF and IF over C + INF + IF (Soukoreff
and MacKenzie 2003), where INF is the minimum string distance to the presented phrase and IF counts
the characters that were erased. Selections a character is keystrokes per character (Soukoreff and
MacKenzie 2001), with a dwell as a keystroke. The first-guess rate is the share of all traces whose
first guess was taken, and is a word of the phrase.</p>
<p>Comparisons are two-sided paired t tests, with Holm's correction within each measure. Intervals
and Wilcoxon's signed-rank test are not corrected. A dash stands for what could not be measured.
Made by Yarbus {__version__}.</p>
</html>
"""


def _comparisons(results: TextEntryResults) -> str:
    headings = ["People", "Difference", "95% interval", "t", "p, Holm", "p, Wilcoxon", "Cohen's dz"]
    tables = []
    for measure in COMPARED:
        rows = [
            [
                f"{row.method} − {row.against}",
                row.people,
                _shown(measure, row.difference),
                f"{_shown(measure, row.low)} to {_shown(measure, row.high)}",
                _number(row.t, 2),
                _p_value(row.p_holm),
                _p_value(row.wilcoxon_p),
                _number(row.cohens_dz, 2),
            ]
            for row in results.comparisons
            if row.measure == measure and row.people > 1
        ]
        if rows:
            title = f"<h3>{_MEASURES[measure][0]}</h3>"
            tables.append(title + html_table(["Methods", *headings], rows))
    return "\n".join(tables) or "<p>These take two people who have used the same two methods.</p>"


def _learning(results: TextEntryResults) -> str:
    rows = [
        [
            method,
            _number(curve.first_wpm, 1),
            _number(curve.exponent, 3),
            _number(curve.r_squared, 2),
        ]
        for method, curve in results.curves.items()
        if not math.isnan(curve.exponent)
    ]
    if not rows:
        return "<p>A power law of practice is fitted once there are three blocks.</p>"
    table = html_table(["Method", "a", "b", "R²"], rows)
    return f"<p>Words a minute = a × block<sup>b</sup>, by least squares on logarithms.</p>{table}"


def _with_sd(measure: str, value: Estimate) -> str:
    sd = f" ({_shown(measure, value.sd)})" if value.people > 1 else ""
    return _shown(measure, value.mean) + sd


def _shown(measure: str, value: float) -> str:
    _title, scale, decimals = _MEASURES[measure]
    return _number(scale * value, decimals)


def _number(value: float, decimals: int) -> str:
    return "-" if math.isnan(value) else f"{value:.{decimals}f}"


def _p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else _number(p, 3)
