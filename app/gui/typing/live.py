"""A person's typing window: their profile, their tracker and their screen."""

import contextlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import structs
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from ....drivers.live import source_types
from ....models.words.model import Model
from ....stimuli.errors import YarbusError
from ....stimuli.gaze import Sample, Tick
from ....stimuli.view import PageId
from ...formats.profile import Profile
from ...formats.recording.records import (
    Connected,
    FocusChanged,
    NoticePosted,
    PartnerSpoke,
    SettingsChanged,
    VisibilityChanged,
    WindowMoved,
)
from ...formats.setup import Placement
from ...formats.tracker import SCREEN
from ...locale import N_, _
from ...tracking.feeds import Feed, LiveFeed, NoFeed
from ...tracking.sources import SOURCE, SourceChoice
from ...typing.live import Frame, LiveSession
from ...typing.resuming import connection, load_setup
from ..application import application, run
from ..launcher import start_at_login
from ..screens import Pointer, describe, find_monitor, monitor_of, send_to, viewport
from ..theme import apply_theme
from .window import TypingWindow

_MAX_HEARD = 300
_WHOLE_SCREEN_PAGES = (PageId.RESCUE, PageId.CALIBRATING)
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
        profile.claim()
        self._measured = profile.load(SCREEN)
        self._pointer = Pointer(find_monitor(self._measured))
        feed = self._open(choice)
        screen = describe(self._pointer.monitor, self._measured)
        self._view, self._is_hidden, self._is_deaf = Placement(screen, screen.box), False, False
        try:
            setup = load_setup(profile, self._connection(feed), model, changes)
            live = LiveSession(setup, profile, record_to)
        except BaseException:
            feed.close()
            profile.release()
            raise
        apply_theme(setup.settings.theme)
        super().__init__(live, _title(choice))
        self._pointer.setParent(self)
        self.setWindowTitle(f"Yarbus – {profile.name}")
        self.add_button(N_("Settings"), self.open_settings)
        self.add_button(N_("Set up tracker"), self.open_wizard)
        self.partner = QLineEdit(maxLength=_MAX_HEARD, placeholderText=_("What you said to them"))
        self.partner.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.partner.returnPressed.connect(self._hear)
        self.strip.insertWidget(1, self.partner, 1)
        self.helper: QWidget | None = None
        self._borrows = False
        self._awake = contextlib.ExitStack()
        self._watching = QTimer(self, interval=_WATCH_MS)
        self._watching.timeout.connect(self.follow_screen)
        self._watching.start()
        self._place()
        live.feed = feed
        QTimer.singleShot(1000, self, self._stay_awake)
        QTimer.singleShot(1000, self, self.outputs.speech.list_voices)
        QTimer.singleShot(1000, self, self.outputs.check_sound)
        profile.remember()

    def change(self, **settings: Any) -> None:
        """Raises `YarbusError` for a value that the session would refuse."""
        self.live.picture.settings.changed(settings)
        self.live.post(SettingsChanged(settings))

    def toggle_full_screen(self) -> None:
        self.change(full_screen=not self.picture.settings.full_screen)

    def follow(self, before: Frame) -> None:
        super().follow(before)
        scene = self.picture.scene
        needs_screen = scene.page != before.scene.page and scene.page in _WHOLE_SCREEN_PAGES
        if self.helper and needs_screen:  # which is also how gaze is rid of one that was left open
            self.helper.close()
        old, new = before.settings, self.picture.settings
        if old.language != new.language:
            self.outputs.speech.list_voices()
            self.outputs.check_sound()
            self.retranslate()
            self.partner.setPlaceholderText(_("What you said to them"))
        if old.theme != new.theme:
            apply_theme(new.theme)
        if (old.full_screen, old.send_keys) != (new.full_screen, new.send_keys):
            self._place()
        if old.start_at_login != new.start_at_login:
            try:
                start_at_login(new.start_at_login)
            except OSError as error:
                self.live.post(NoticePosted(f"{error.filename}: {error.strerror}."))

    def follow_screen(self) -> None:
        """Notice a window that is moved or hidden, or a changed monitor, resolution or scale."""
        monitor = monitor_of(self) if self._choice.is_pointer else find_monitor(self._measured)
        self._pointer.monitor = monitor
        screen, area = describe(monitor, self._measured), viewport(self.canvas, monitor)
        shows_dots = self.helper is not None and self.helper.property("covers_screen")
        hidden = bool(self.isMinimized() or shows_dots)
        if hidden != self._is_hidden:
            self._is_hidden = hidden
            self.live.post(VisibilityChanged(hidden))
        deaf = self.picture.settings.switch_selects and not self._has_keys
        if deaf != self._is_deaf:
            self._is_deaf = deaf
            self.live.post(FocusChanged(deaf))
        if not self.isVisible() or self.isMinimized() or min(area[2:]) < 50:
            return
        before, self._view = self._view, Placement(screen, area)
        if screen != before.screen:
            self.live.post(self._connection(self.live.feed))
        elif area != before.viewport:
            self.live.post(WindowMoved(area))

    def open_settings(self) -> None:
        from .settings_dialog import SettingsDialog

        self._show_helper(SettingsDialog(self))

    def open_wizard(self) -> None:
        from ..wizard.window import Wizard

        if isinstance(self.helper, Wizard) and self.helper.isVisible():
            return
        wizard = Wizard(self.profile, self._choice, offers_typing=False)
        wizard.opening.connect(self._lend_source)
        wizard.saw.connect(self._borrow_gaze)
        wizard.closed.connect(self._reconnect)
        self._show_helper(wizard)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._watching.stop()
        if self.helper:
            self.helper.blockSignals(True)
            self.helper.close()
        super().closeEvent(event)
        self._awake.close()
        self.profile.release()

    @property
    def _has_keys(self) -> bool:
        return QApplication.activeWindow() is self and not self.partner.hasFocus()

    def _hear(self) -> None:
        self.live.post(PartnerSpoke(self.partner.text().strip()))
        self.partner.clear()
        QTimer.singleShot(
            0, self, self.setFocus
        )  # a switch sends its key to whatever has the focus

    def _key(self, event: QKeyEvent) -> None:
        """Not those that the partner's box, or a dialog, has passed on."""
        if not self.partner.hasFocus() and QApplication.activeWindow() in (self, None):
            super()._key(event)

    def _show_helper(self, window: QWidget) -> None:
        """Above the keyboard even if that stays on top, and clear of the side that has Call."""
        if self.helper:
            self.helper.close()
        self.helper = self._pointer.busy_in = window
        window.setParent(self, Qt.WindowType.Dialog | Qt.WindowType.WindowStaysOnTopHint)
        share = self.picture.scene.regions.page.width / self.picture.scene.regions.viewport.width
        window.resize(min(window.width(), round(share * self.width()) - 20), window.height())
        window.move(self.geometry().topLeft() + QPoint(8, 8))
        window.show()
        window.raise_()
        window.activateWindow()

    def _open(self, choice: SourceChoice) -> Feed:
        """A remembered source that no longer works must not keep the window from opening."""
        self._choice = choice
        try:
            source = choice.open(self._pointer.position)
        except (YarbusError, OSError) as error:
            return NoFeed(f"{error} " + _("Choose Set up tracker."))
        self.profile.save(SOURCE, choice.to_remember())
        return LiveFeed(source)

    def _connection(self, feed: Feed) -> Connected:
        connected = connection(self.profile, self._choice.name, feed.units, self._view, self._model)
        return structs.replace(connected, channel_names=feed.channel_names)

    def _lend_source(self, choice: SourceChoice) -> None:
        """A port has one reader. While the wizard is that, the session gets its gaze from it."""
        self._borrows = choice.name == self._choice.name and not choice.is_pointer
        if self._borrows:
            feed, self.live.feed = self.live.feed, NoFeed(_("The tracker is being set up."))
            feed.close()
        elif isinstance(self.live.feed, NoFeed):
            self.live.feed = self._open(self._choice)

    def _borrow_gaze(self, item: Sample | Tick) -> None:
        if self._borrows:
            self.live.post(item)

    def _reconnect(self) -> None:
        choice, self._measured = self.profile.load(SOURCE), self.profile.load(SCREEN)
        old, self.live.feed = self.live.feed, NoFeed("")
        old.close()
        feed, self.source_title = self._open(choice or self._choice), _title(self._choice)
        monitor = self._pointer.monitor = find_monitor(self._measured)
        self._view = Placement(describe(monitor, self._measured), self._view.viewport)
        self.live.post(self._connection(feed))
        self.live.wait(for_disk=False)
        self.live.feed = feed
        self._place()

    def _place(self) -> None:
        settings = self.picture.settings
        # Keys go to whichever program has the focus, so when sending we must never take it.
        for flag in (Qt.WindowType.WindowDoesNotAcceptFocus, Qt.WindowType.WindowStaysOnTopHint):
            self.setWindowFlag(flag, settings.send_keys)
        self.partner.setVisible(not settings.send_keys)
        if monitor_of(self) is not self._pointer.monitor:
            send_to(self, self._pointer.monitor)
        if settings.full_screen:
            self.showFullScreen()
        else:
            self.showNormal()
        if self.helper and self.helper.isVisible():
            self.helper.raise_()
        self.follow_screen()

    def _stay_awake(self) -> None:
        """Eyes move no mouse, so the screen would otherwise go to sleep."""
        from wakepy import keep

        if self.isVisible():
            self._awake.enter_context(keep.presenting(on_fail="pass"))


def _title(choice: SourceChoice) -> str:
    source_type = source_types().get(choice.name)
    return source_type.title.split(",")[0] if source_type else choice.name


def run_typing(
    profile: Profile,
    choice: SourceChoice,
    model: Model,
    record_to: Path | None,
    changes: Mapping[str, Any],
) -> None:
    application()
    run(LiveWindow(profile, choice, model, record_to, changes))
