"""The likeliest final mark of a sentence, from how it begins and ends."""

import regex

from ...models.language.script import Script


def final_mark(script: Script, sentence: str) -> str:
    """The language's question mark or its full stop. `sentence` has no final mark yet."""
    stop, _comma, question_mark = script.marks
    if script.question_opener and script.question_opener in sentence:
        return question_mark
    text = script.lower(sentence).replace("’", "'")
    return question_mark if script.questions and regex.search(script.questions, text) else stop
