"""Whether the typist is calling, paused or practising, and when they last did anything."""


class Mode:
    """Owns the conditions that outlast a page."""

    def __init__(self) -> None:
        self.is_calling = self.is_paused = self.is_practising = False
        self.question = ""
        """The page with a new typist's next question; empty once all are answered."""
        self._put_off = ""
        self.acted_ms = 0.0
        """The session's elapsed time at the last action."""

    def set_calling(self, is_calling: bool) -> None:
        self.is_calling = is_calling

    def set_paused(self, is_paused: bool) -> None:
        self.is_paused = is_paused

    def set_practising(self, is_practising: bool) -> None:
        self.is_practising = is_practising

    def ask(self, question: str) -> None:
        self.question = question

    def put_off(self, address: str) -> None:
        """A page that was asked for must wait until the questions are answered."""
        self._put_off = address

    def take_put_off(self) -> str:
        address, self._put_off = self._put_off, ""
        return address

    def note_action(self, elapsed_ms: float) -> None:
        self.acted_ms = elapsed_ms
