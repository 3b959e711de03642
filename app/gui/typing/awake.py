"""Keeps the screen on. Eyes move no mouse, so it would otherwise go to sleep."""

import threading


def stay_awake(until: threading.Event) -> None:
    """It returns at once, and waits on a thread of its own."""

    def wait() -> None:
        from wakepy import keep

        with keep.presenting(on_fail="pass"):
            until.wait()

    threading.Thread(target=wait, daemon=True).start()
