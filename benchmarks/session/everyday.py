"""The simulated typist writes sentences in each language, on its usual layout.

    python -m benchmarks.session.everyday [SENTENCES.tsv [LANGUAGE ...]]

The file has the columns `language` and `text`. Those in everyday.tsv are model-written.
Each sentence has a fresh session, so nothing is learned from one for the next.
"""

import csv
import sys
from collections import Counter, defaultdict
from pathlib import Path

from yarbus import load_model
from yarbus.app.formats.recording.records import Word
from yarbus.app.formats.settings import NATIVE, Settings
from yarbus.app.typing.demo import plain_setup, simulated_gaze
from yarbus.app.typing.session import Session
from yarbus.models.language.text import WORD


def write(text: str, language: str, seed: int) -> Counter[str]:
    setup = plain_setup(load_model(), Settings(NATIVE, language), seed)
    session, traces, t_ms = Session(setup), {}, 0.0
    for sample in simulated_gaze(text, setup, session.view):
        t_ms = sample.t_ms
        traces |= {
            effect.number: effect for effect in session.handle(sample) if isinstance(effect, Word)
        }
    document = session.state.writer.document
    words = [span for span in document.spans if WORD.match(document.text, span.start)]
    traced = [traces[span.word] for span in words if span.word in traces]
    lower = session.state.script.lower
    written = {
        span.word: lower(document.text[span.start : span.stop]).rstrip("'") for span in words
    }
    if document.text != text:
        print(f"{language}: {document.text!r} for {text!r}", file=sys.stderr)
    return Counter(
        sentences=1,
        exact=int(document.text == text),
        words=len(words),
        traced=len(traced),
        first=sum(trace.top[0][0] == written[trace.number] for trace in traced),
        ms=round(t_ms),
    )


def main(path: Path, languages: list[str]) -> None:
    texts = defaultdict(list)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            texts[row["language"]].append(row["text"])
    print("| Language | Exact | Words | Traced, % | First guess, % | Words a minute |")
    for language in languages or texts:
        each = (write(text, language, seed) for seed, text in enumerate(texts[language]))
        n = sum(each, Counter[str]())
        shares = " | ".join(
            f"{100 * n[key] / (n['words'] or 1):.0f}" for key in ("traced", "first")
        )
        pace = 60_000 * n["words"] / n["ms"]
        exact = f"{n['exact']} of {n['sentences']}"
        print(f"| {language} | {exact} | {n['words']} | {shares} | {pace:.0f} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_suffix(".tsv"), sys.argv[2:])
