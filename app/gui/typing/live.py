"""A person's typing window: their profile, their tracker and their screen."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLockFile, Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QWidget

from ....drivers.live import source_types
from ....drivers.live.mouse import MouseSource
from ....models.model import Model
from ....stimuli.errors import YarbusError
from ....stimuli.scene import Action, Page, Verb
from ...formats.profile import Profile
from ...formats.setup import Setup, View
from ...formats.storage import make_private_folder
from ...formats.tracker import SCREEN
from ...tracking.feeds import Feed, LiveFeed, NoFeed
from ...tracking.sources import SOURCE, SourceChoice
from ...typing.keeper import Keeper, calibration_for, load_setup
from ..application import application, run
from ..screens import Pointer, describe, find_monitor, monitor_of, send_to, viewport
from ..theme import apply_theme
from .window import TypingWindow

_WATCH_MS = 200


class LiveWindow(TypingWindow):
    def __init__(
        self,
        profile: Profile,
        choice: SourceChoice,
        model: Model,
        record_to: Path | None = None,
        changes: Mapping[str, Any] = {},
    ) -> None:
        """`changes` are settings from the command line."""
        self.profile, self._model = profile, model
        self._lock = _lock(profile)
        self._measured = profile.load(SCREEN)
        self._pointer = Pointer(find_monitor(self._measured))
        feed = self._open(choice)
        screen = describe(self._pointer.monitor, self._measured)
        setup = load_setup(
            profile, choice.name, feed.units, View(screen, screen.box), model, changes.get("layout")
        )
        setup = replace(
            setup, settings=replace(setup.settings, **changes), channel_names=feed.channel_names
        )
        apply_theme(setup.settings.theme)
        try:
            super().__init__(Keeper(setup, profile, record_to), feed, _title(choice))
        except BaseException:
            feed.close()
            raise
        self._pointer.setParent(self)
        self.setWindowTitle(f"Yarbus – {profile.name}")
        self.add_button("Settings", self.open_settings)
        self.add_button("Set up tracker", self.open_wizard)
        self.helper: QWidget | None = None
        self._awake = contextlib.ExitStack()
        self._watching = QTimer(self, interval=_WATCH_MS)
        self._watching.timeout.connect(self.follow_screen)
        self._watching.start()
        self._place(setup)
        QTimer.singleShot(1000, self, self._stay_awake)
        profile.remember()

    def apply(self, setup: Setup) -> None:
        """Carry on with changed settings or words."""
        before = self.keeper.session.settings
        self.keeper.restart(setup)
        apply_theme(setup.settings.theme)
        if (before.full_screen, before.send_keys) != (
            setup.settings.full_screen,
            setup.settings.send_keys,
        ):
            self._place(setup)

    def toggle_full_screen(self) -> None:
        now = self.keeper.session.snapshot()
        self.apply(
            replace(now, settings=replace(now.settings, full_screen=not now.settings.full_screen))
        )

    def follow_screen(self) -> None:
        """Notice a moved window, or a changed monitor, resolution or scale."""
        session = self.keeper.session
        follows_window = session.setup.source == MouseSource.name
        monitor = self._pointer.monitor = (
            monitor_of(self) if follows_window else find_monitor(self._measured)
        )
        screen, area = describe(monitor, self._measured), viewport(self.canvas, monitor)
        if self.isMinimized() and session.page is Page.WORDS:
            self.press(Action(Verb.OPEN, Page.PAUSED))  # they cannot see what they would type
        if not self.isVisible() or self.isMinimized() or min(area[2:]) < 50:
            return
        if screen != session.setup.view.screen:
            calibration = calibration_for(
                self.profile, session.setup.source, self.feed.units, screen
            )
            self.apply(
                replace(session.snapshot(), view=View(screen, area), calibration=calibration)
            )
        elif area != session.frame.viewport:
            session.move(area)
        self.profile.dismiss_old_news()

    def open_settings(self) -> None:
        from .settings_dialog import SettingsDialog

        self._show_helper(SettingsDialog(self))

    def open_wizard(self) -> None:
        from ..wizard.window import Wizard

        if isinstance(self.helper, Wizard) and self.helper.isVisible():
            return
        self.feed.close()  # a port has one reader
        self.feed = NoFeed("The tracker is being set up.")
        wizard = Wizard(self.profile, self._choice, offers_typing=False)
        wizard.closed.connect(self._reconnect)
        self._show_helper(wizard)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._watching.stop()
        if self.helper:
            self.helper.blockSignals(True)
            self.helper.close()
        self.feed.close()
        self.step()
        self.keeper.close()
        self._awake.close()
        self._lock.unlock()
        super().closeEvent(event)

    def _show_helper(self, window: QWidget) -> None:
        if self.helper:
            self.helper.close()
        self.helper = self._pointer.busy_in = window
        window.show()

    def _open(self, choice: SourceChoice) -> Feed:
        """A remembered source that no longer works must not keep the window from opening."""
        self._choice = choice
        try:
            source = choice.open(self._pointer.position)
        except (YarbusError, OSError) as error:
            return NoFeed(f"{error} Choose Set up tracker.")
        self.profile.save(SOURCE, choice.to_remember())
        return LiveFeed(source)

    def _reconnect(self) -> None:
        choice, now = self.profile.load(SOURCE) or self._choice, self.keeper.session.snapshot()
        self._measured = self.profile.load(SCREEN)
        self.feed, self.source_title = self._open(choice), _title(choice)
        monitor = self._pointer.monitor = find_monitor(self._measured)
        view = View(describe(monitor, self._measured), now.view.viewport)
        fresh = load_setup(self.profile, choice.name, self.feed.units, view, self._model)
        kept = {"settings": now.settings, "words": now.words, "draft": now.draft, "page": now.page}
        self.apply(replace(fresh, channel_names=self.feed.channel_names, **kept))
        self._place(self.keeper.session.setup)

    def _place(self, setup: Setup) -> None:
        # Keys go to whichever program has the focus, so when sending we must never take it.
        for flag in (Qt.WindowType.WindowDoesNotAcceptFocus, Qt.WindowType.WindowStaysOnTopHint):
            self.setWindowFlag(flag, setup.settings.send_keys)
        if monitor_of(self) is not self._pointer.monitor:
            send_to(self, self._pointer.monitor)
        if setup.settings.full_screen:
            self.showFullScreen()
        else:
            self.showNormal()
        self.follow_screen()

    def _stay_awake(self) -> None:
        """Eyes move no mouse, so the screen would otherwise go to sleep."""
        from wakepy import keep

        if self.isVisible():
            self._awake.enter_context(keep.presenting(on_fail="pass"))


def _title(choice: SourceChoice) -> str:
    source_type = source_types().get(choice.name)
    return source_type.title.split(",")[0] if source_type else choice.name


def _lock(profile: Profile) -> QLockFile:
    lock = QLockFile(str(profile.folder / "in-use.lock"))
    lock.setStaleLockTime(0)  # only a process that has gone leaves a stale lock
    with contextlib.suppress(OSError):
        make_private_folder(profile.folder)
    if not lock.tryLock(0) and lock.error() == QLockFile.LockError.LockFailedError:
        profile.read_only = True
        profile.report(
            "Another Yarbus has this profile open, so this one saves no text or settings."
        )
    return lock


def run_typing(
    profile: Profile,
    choice: SourceChoice,
    model: Model,
    record_to: Path | None,
    changes: Mapping[str, Any],
) -> None:
    application()
    run(LiveWindow(profile, choice, model, record_to, changes))
