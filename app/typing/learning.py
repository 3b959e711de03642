"""Keeps a person's vocabulary in step with their text: what is deleted is unlearned again."""

from collections import Counter
from typing import NamedTuple

from ...models.language.lexicon import Lexicon
from ...models.language.personal import WORD, PersonalWords, Vocabulary
from ...models.language.script import script_for
from ...stimuli.errors import YarbusError
from ..formats.recording.records import DictionaryEdited
from ..locale import _
from ..text.document import REMEMBERED_WORDS, Change
from ..text.spacing import begins_sentence, finished_sentences, sentence_start

FOLLOWED_WORDS = REMEMBERED_WORDS // 2
"""Deleting a word that is older than this no longer unlearns it."""
_CONTEXT = 400


class Lesson(NamedTuple):
    """One use of a word that the vocabulary has counted, with what is needed to take it back."""

    word: str
    before: str
    language: str


class Learner:
    """Follows each change to a document. A live session and a replay both learn through it."""

    def __init__(self, words: PersonalWords, language: str) -> None:
        self.vocabulary = Vocabulary(Lexicon.for_language(language), words)
        self._script, self._language = script_for(language), language
        self._lessons: dict[int, Lesson] = {}
        self._newest = 0
        self._new_words: Counter[str] = Counter()
        """Words that joined the dictionary by being written, and how many uses keep each there."""
        self._unfinished: tuple[str, int] | None = None
        """A sentence that was spoken without its final mark, and where in the text it ends."""

    def use_language(self, language: str) -> None:
        if language != self._language:
            self.vocabulary = self.vocabulary.in_language(Lexicon.for_language(language))
            self._script, self._language = script_for(language), language

    def lesson(self, number: int) -> Lesson | None:
        """What the piece of text with this number has taught, if it is a word."""
        return self._lessons.get(number)

    def edit_by_hand(self, edit: DictionaryEdited) -> None:
        """A word that is added so stays, whatever becomes of the text. Raises `YarbusError`."""
        if edit.add and not self.vocabulary.add(edit.add):
            raise YarbusError(_("A word has up to 60 letters, and no spaces."))
        self._new_words.pop(self._script.lower(edit.add), None)
        if edit.remove:
            self._remove(self._script.lower(edit.remove))
        if edit.text:
            self.vocabulary.learn_text(edit.text)
        if edit.forget:
            self.vocabulary.forget_sentence(edit.forget)

    def note_spoken(self, text: str) -> None:
        """Speaking ends a sentence as a full stop does."""
        if text and not begins_sentence(self._script, text):
            sentence = text[sentence_start(self._script, text, len(text) - 1) :]
            self.vocabulary.learn_sentence(sentence)
            self._unfinished = (sentence, len(text))

    def leave_text(self) -> None:
        """Later changes are to another text."""
        self._unfinished = None

    def follow(self, change: Change) -> dict[int, str]:
        """Returns the word that each touched piece now is, by its number; empty if it is none."""
        if not change.forgets:
            self.leave_text()
            return {}
        after = {span.word: span for span in change.after}
        touched = {span.word for span in change.before} ^ after.keys()
        touched |= {edit.word for edit in change.edits}
        self._newest = max([self._newest, *touched])
        oldest = max(0, self._newest - FOLLOWED_WORDS)
        numbers = sorted(number for number in touched if number > oldest)
        for number in reversed(numbers):
            if lesson := self._lessons.pop(number, None):
                self._unlearn(lesson)
        for span in filter(None, map(after.get, numbers)):
            if lesson := self._learn(change.text, span.start, span.stop):
                self._lessons[span.word] = lesson
        self._lessons = {n: lesson for n, lesson in self._lessons.items() if n > oldest}
        if change.edits:
            self._follow_sentences(change)
        return {n: self._lessons[n].word if n in self._lessons else "" for n in numbers}

    def _learn(self, text: str, start: int, stop: int) -> Lesson | None:
        script, vocabulary = self._script, self.vocabulary
        piece, before = text[start:stop], text[max(0, start - _CONTEXT) : start].rstrip(" ")
        is_compound = "-" in piece and vocabulary.knows(script.lower(piece))
        words = [piece] if is_compound else WORD.findall(piece)
        if len(words) != 1 or any(character.isdigit() for character in piece):
            return None
        spelling, word = words[0], script.lower(words[0])
        if begins_sentence(script, before) and spelling == script.capitalise(word):
            spelling = word  # that capital is the sentence's, not the word's
        if word in self._new_words or (not vocabulary.knows(word) and vocabulary.add(spelling)):
            self._new_words[word] += 1
        vocabulary.learn(word, before)
        return Lesson(word, before, self._language)

    def _unlearn(self, lesson: Lesson) -> None:
        self.vocabulary.unlearn(lesson.word, lesson.before, lesson.language)
        if lesson.word in self._new_words:
            self._new_words[lesson.word] -= 1
            if not self._new_words[lesson.word]:
                self._remove(lesson.word)

    def _remove(self, word: str) -> None:
        self._new_words.pop(word, None)
        self.vocabulary.remove(word)

    def _follow_sentences(self, change: Change) -> None:
        """It goes by the text alone, so mending a sentence of an earlier day unlearns it too."""
        first = min(edit.start for edit in change.edits)
        if self._unfinished and first < self._unfinished[1]:
            self.vocabulary.unlearn_sentence(self._unfinished[0])
            self._unfinished = None
        beyond = max(0, change.untouched_end - _CONTEXT)
        old, new = (
            Counter(finished_sentences(self._script, text, first, len(text) - beyond))
            for text in (change.old_text, change.text)
        )
        for sentence in (old - new).elements():
            self.vocabulary.unlearn_sentence(sentence)
        for sentence in (new - old).elements():
            self.vocabulary.learn_sentence(sentence)
