"""How often the final mark is right, on real people's English sentences that end in . or ?

python -m benchmarks.sentences.final_marks DATA
"""

import sys
from pathlib import Path

from tools.texts import lines
from yarbus.app.text.endings import final_mark
from yarbus.app.text.spacing import finished_sentences
from yarbus.models.language.script import script_for

if __name__ == "__main__":
    script = script_for("en")
    for name in ("aac_test", "dialogues"):
        texts = lines(Path(sys.argv[1]), name)
        found = [s for text in texts for s in finished_sentences(script, text, 0, len(text))]
        # Nobody traces a comma.
        pairs = [
            (s[-1], final_mark(script, s[:-1].replace(",", ""))) for s in found if s[-1] in ".?"
        ]
        right, stops = sum(a == b for a, b in pairs), sum(mark == "." for mark, _ in pairs)
        print(f"{name}: {right / len(pairs):.1%} of {len(pairs)}; stops {stops / len(pairs):.1%}")
