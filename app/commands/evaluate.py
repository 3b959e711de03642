"""`yarbus evaluate`: cross-validates models, and writes tables and plots."""

import functools
from collections.abc import Sequence
from pathlib import Path

import click

from ...drivers.simulated.eye import CONDITIONS
from ...models.gaze.fixations import PAPER, IvtSettings
from ...models.words.model import TRAITS
from ...stimuli.errors import YarbusError
from ...stimuli.trial import Trial
from ..analysis.loading import load_trials, recorded_searches, recordings_in
from ..analysis.paper.cleaning import clean_trials
from ..analysis.paper.evaluation import (
    Evaluation,
    EvaluationPlan,
    Score,
    evaluate_searches,
    evaluate_typing,
)
from ..analysis.paper.report import PaperReport, accuracy
from ..analysis.tasks.cross_validation import cross_validate
from ..analysis.tasks.evaluation import MODELS, UNITS
from ..analysis.tasks.report import write_report
from ..analysis.text_entry.report import summary_lines, write_text_entry_report
from ..analysis.text_entry.scores import score_recordings
from ..analysis.text_entry.statistics import TextEntryResults
from ..analysis.words.decoding import load_lexicon, traces_of
from ..formats.folders import new_folder
from ..formats.text_entry import TASK
from ..studies.design import nested_lexicons
from ..studies.folders import is_study, load_study
from ..studies.sitting import simulate_paper
from ..tracking.sources import SourceChoice
from ._options import PATH, ivt_option, lexicon_option, px_per_deg_option, seed_option
from ._progress import with_progress


@click.command()
@click.argument("trials", type=PATH, required=False)
@click.option("--out", type=PATH, default="evaluation", show_default=True, help="A new folder.")
@click.option(
    "--model",
    "models",
    multiple=True,
    type=click.Choice([*TRAITS, *MODELS], case_sensitive=False),
    help="May be repeated [all].",
)
@click.option("--folds", type=click.IntRange(2, 100), help="[10; for a study, 5]")
@click.option("--leave-one-person-out", "by_person", is_flag=True, help="A fold for each person.")
@click.option("--drop-outliers", is_flag=True, help="Trials with very many or few fixations.")
@click.option("--drop-rechecks", is_flag=True, help="Looks back at the letters after a word.")
@click.option("--per-letter", is_flag=True, help="Give each letter its own transitions.")
@click.option("--hold-out", type=click.Choice(list(UNITS)), help="In a study [people].")
@click.option("--first", type=click.IntRange(1), metavar="N", help="In a study: so many fixations.")
@click.option("--jobs", type=click.IntRange(1, 64), help="In a study: folds at once [a core each].")
@lexicon_option
@px_per_deg_option
@ivt_option
@seed_option
@click.option(
    "--simulate-paper",
    "condition",
    type=click.Choice(list(CONDITIONS)),
    is_flag=False,
    flag_value="reference",
    help="In place of TRIALS, run the paper's study and models on simulated participants.",
)
def command(
    trials: Path | None,
    out: Path,
    models: tuple[str, ...],
    folds: int | None,
    by_person: bool,
    drop_outliers: bool,
    drop_rechecks: bool,
    per_letter: bool,
    hold_out: str | None,
    first: int | None,
    jobs: int | None,
    lexicon: Path | None,
    px_per_deg: float | None,
    ivt: IvtSettings | None,
    seed: int,
    condition: str | None,
) -> None:
    """Cross-validate the models on a folder of recordings or of trials, or on a study.

    Writes the paper's tables and plots. Without --lexicon, the words are nested as in the paper.
    For a study, writes one report with baselines. For a text-entry study, writes its measures.
    """
    if (trials is None) == (condition is None):
        raise YarbusError("Name a folder of recordings or trials, or use --simulate-paper.")
    if out.exists() and any(out.iterdir()):
        raise YarbusError(f"{out} is not empty, and is left alone. Choose another --out.")
    if trials and is_study(trials):
        if {*models} - {*MODELS} or per_letter or lexicon or drop_outliers or drop_rechecks:
            raise YarbusError(
                "A study takes the models task, scene and areas, and no typing options."
            )
        if by_person and hold_out == "pictures":
            raise YarbusError("Hold out either people or pictures.")
        study = load_study(trials, px_per_deg, ivt=ivt)
        count = len(study.trials) if by_person else folds or 5
        shown = functools.partial(with_progress, label="Evaluating")
        models = tuple(dict.fromkeys(models))
        result = cross_validate(
            study, hold_out or "people", count, first, seed, models, shown, jobs=jobs
        )
        with new_folder(out) as folder:
            write_report(folder, result, trials.resolve().name)
        click.echo(result)
        click.echo(f"The report is {out / 'report.html'}.", err=True)
        return
    if hold_out or first or {*models} & {*MODELS}:
        raise YarbusError("--hold-out, --first, task, scene and areas are for a study of pictures.")
    if trials is None:
        trials = out / "recordings"
        models = models or tuple(name for name, traits in TRAITS.items() if traits.is_from_paper)
        for job in with_progress(
            simulate_paper(trials, CONDITIONS[condition or ""], seed), "Simulating"
        ):
            job()
    plan = EvaluationPlan(
        models,
        0 if by_person else folds or 10,
        seed,
        px_per_deg,
        ivt,
        drop_outliers,
        drop_rechecks,
        per_letter,
    )
    recordings = recordings_in(trials)
    if scores := list(score_recordings(recordings)):
        _text_entry(TextEntryResults(scores), out, trials.resolve().name)
    # Measure my speed is recorded amid everyday typing, which is cross-validated only on request.
    own_tasks = {TASK, "typing"} if scores else {TASK}
    if not models and recordings and {r.header.task for r in recordings} <= own_tasks:
        if not scores:
            raise YarbusError(f"{trials} holds no finished phrases, other than practice.")
        return
    searches = [
        s for r in recordings if r.header.task.endswith("easy") for s in recorded_searches(r)
    ]
    typed = load_trials(trials)
    if not (searches or typed or scores):
        raise YarbusError(f"{trials} holds no finished trials.")
    simulated = any(SourceChoice(recording.header.source).is_simulated for recording in recordings)
    origin = "simulated" if simulated else trials.name
    report = PaperReport(out, _describe(plan, origin, lexicon))
    click.echo(f"{'experiment':11}{'model':10}{'choices':>8}{'right %':>9}{'SEM':>6}{'trials':>8}")
    if searches:
        report.searches(_run("easy", evaluate_searches(searches, plan), report))
    if typed:
        _typing(typed, lexicon, plan, report)
    click.echo(f"The tables and plots are in {out}.", err=True)


def _text_entry(results: TextEntryResults, out: Path, name: str) -> None:
    lines = summary_lines(results)
    with new_folder(out) as folder:
        write_text_entry_report(folder, results, name)
    click.echo("\n".join(lines))
    click.echo(f"The report is {out / 'report.html'}.", err=True)


def _typing(
    trials: Sequence[Trial], lexicon: Path | None, plan: EvaluationPlan, report: PaperReport
) -> None:
    if not any(trial.word for trial in trials):
        raise YarbusError("Scoring needs the words that were meant: a column word in trials.csv.")
    if lexicon:
        words = load_lexicon(lexicon, uniform=True)
        lexicons = {len(words.words): words}
    else:
        lexicons = nested_lexicons((trial.word for trial in trials if trial.word), plan.seed)
    if scores := _run("typing", evaluate_typing(trials, lexicons, plan), report):
        report.typing(scores)
        kept, _ = clean_trials(trials, plan.px_per_deg, plan.drop_outliers, plan.drop_rechecks)
        report.fitted(list(traces_of(kept, plan.ivt or PAPER)))


def _run(experiment: str, evaluation: Evaluation, report: PaperReport) -> list[Score]:
    jobs = with_progress(evaluation.jobs, f"Evaluating {experiment}")
    scores = [score for job in jobs for score in job()]
    means = accuracy(scores, lambda score: (score.model, score.lexicon))
    rows = ((*score, score.right) for score in scores)
    report.table(f"{experiment}_trials", (*Score._fields, "right"), rows)
    report.table(
        f"{experiment}_exclusions", ("participant", "trial", "reason"), evaluation.exclusions
    )
    rows = ((*key, *mean) for key, mean in means.items())
    report.table(f"{experiment}_accuracy", ("model", "lexicon", "percent", "sem", "count"), rows)
    for (model, size), (percent, sem, count) in means.items():
        click.echo(f"{experiment:11}{model:10}{size:8}{percent:9.1f}{sem:6.1f}{count:8}")
    return scores


def _describe(plan: EvaluationPlan, origin: str, lexicon: Path | None) -> str:
    settings = {
        "data": origin,
        "folds": plan.folds or "by person",
        "seed": plan.seed,
        "px/deg": plan.px_per_deg or "as recorded, or 40",
        "I-VT": plan.ivt or "each model's own",
        "lexicon": lexicon.name if lexicon else "nested",
        "outliers dropped": plan.drop_outliers,
        "re-checks dropped": plan.drop_rechecks,
    } | ({"transitions": "per letter"} if plan.per_letter else {})
    return "; ".join(f"{name}: {value}" for name, value in settings.items())
