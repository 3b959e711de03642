"""What a simulated switch user wants to choose next, given the screen and the text they mean."""

import regex

from ...stimuli.view import Action, Control, PageId, TypingView, Verb

_PIECE = regex.compile(r"\n|[^ \n]+?(?=[.,?]?(?: |\n|$))")
_CHARACTER_PAGES = (PageId.LETTERS, PageId.SYMBOLS, PageId.ACCENTS)


def with_verb(view: TypingView, verb: str) -> list[Control]:
    return [control for control in view.controls if control.action.verb == verb]


class ScanPlan:
    """Spells each word, takes it from the suggestions once it is there, and mends mistakes."""

    def __init__(self, goal: str) -> None:
        self._goal, self._done = goal, 0
        found = list(_PIECE.finditer(goal))
        self._pieces = [*(match[0] for match in found), "", ""]
        self._ends = [0, *(match.end() for match in found)]
        self._searched: set[tuple[str, ...]] = set()
        """The sheets of characters that do not have the one that is wanted."""

    def progress(self, view: TypingView) -> tuple[int, int]:
        """The pieces that are right, and then the characters that are spelled."""
        while self._done and not self._holds(view.text, self._done):
            self._done -= 1
        while self._done + 1 < len(self._ends) and self._holds(view.text, self._done + 1):
            self._done += 1
        return self._done, len(view.spelling) * self._pieces[self._done].startswith(view.spelling)

    def next_action(self, view: TypingView) -> Action:
        done, spelled = self.progress(view)
        piece, then = self._pieces[done : done + 2]
        extra = view.text[self._ends[done] :].strip(" ")
        if view.calling:
            return Action(Verb.CALL, "stop")
        if with_verb(view, "to_end"):
            return Action("to_end")
        if not view.spelling and (extra == piece or (piece == "\n" and not extra)) and piece:
            wanted = Action(Verb.JOIN) if extra else Action(Verb.MARK, piece)
            if view.page == PageId.EDIT:
                return wanted
            if view.page in _CHARACTER_PAGES:
                return Action(Verb.OPEN, PageId.EDIT)
        if view.page not in _CHARACTER_PAGES:
            ways = (Verb.BACK, Verb.CONFIRM, Verb.OPEN)
            return next(control.action for verb in ways for control in with_verb(view, verb))
        if extra or not piece:
            return Action(Verb.DELETE_WORD)
        if len(view.spelling) > spelled:
            return Action(Verb.BACKSPACE)
        marks = {control.action.value: control.action for control in with_verb(view, Verb.MARK)}
        if view.spelling == piece:
            return marks.get(then, Action(Verb.SPACE))
        offered = (c.action for c in with_verb(view, Verb.PREDICTED) if c.label == piece)
        return marks.get(piece) or next(offered, None) or self._towards(view, piece[spelled])

    def _holds(self, text: str, count: int) -> bool:
        stop = self._ends[count]
        runs_on = text[stop : stop + 1].strip() not in ("", self._goal[stop : stop + 1])
        return text.startswith(self._goal[:stop]) and not (runs_on and text[stop - 1].isalnum())

    def _towards(self, view: TypingView, character: str) -> Action:
        """Its key, or Shift, or the next place to look for it."""
        keys = with_verb(view, Verb.CHARACTER)
        is_cased = character.lower() != character.upper()
        exact = [k for k in keys if character == (k.label if is_cased else k.action.value)]
        if exact:
            self._searched.clear()
            return exact[0].action
        if any(_folded(key.label) == _folded(character) for key in keys):
            return Action(Verb.SHIFT)
        sheet = tuple(key.action.value for key in keys)
        if Action(Verb.NEXT, "body") in [c.action for c in view.controls]:
            if sheet not in self._searched:
                self._searched.add(sheet)
                return Action(Verb.NEXT, "body")
            self._searched.clear()
        if not character.isalpha():
            is_searched = view.page == PageId.SYMBOLS
            return Action(Verb.OPEN, PageId.ACCENTS if is_searched else PageId.SYMBOLS)
        return Action(Verb.OPEN, PageId.ACCENTS if view.page == PageId.LETTERS else PageId.LETTERS)


def _folded(letter: str) -> str:
    return letter.replace("İ", "i").replace("ı", "i").lower()
