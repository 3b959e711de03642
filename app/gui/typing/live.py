"""A person's typing window: their profile, their tracker and their screen."""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from msgspec import structs
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from ....drivers.live import source_types
from ....models.words.builtin import builtin_model
from ....models.words.model import Model
from ....stimuli.errors import YarbusError
from ....stimuli.gaze import Sample, Tick
from ....stimuli.view import PageId
from ...formats.boards import board_media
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
from ...locale import N_, _, load_catalogues
from ...tracking.feeds import Feed, LiveFeed, NoFeed
from ...tracking.sources import SOURCE, SourceChoice
from ...typing.live import Frame, LiveSession
from ...typing.resuming import connection, load_setup
from ..application import application, run
from ..canvas import load_icons
from ..faults import FAULTS
from ..language import language_of
from ..launcher import start_at_login
from ..output.voice_bank import VoiceBank
from ..screens import Pointer, describe, find_monitor, monitor_of, send_to, viewport
from ..theme import apply_theme
from ..wizard.window import Wizard
from .awake import stay_awake
from .settings_dialog import SettingsDialog
from .window import TypingWindow

_MAX_HEARD = 300
_WHOLE_SCREEN_PAGES = (PageId.RESCUE, PageId.CALIBRATING)
_WATCH_MS = 200
_TAKE_KEYS_MS = 3000
"""With the eye lost for this long, the window takes the keyboard, so that the switch works."""
_TRANSLATED_TITLES = (N_("Mouse"), N_("Webcam"))


class LiveWindow(TypingWindow):
    """The typing window of a real person, with their profile, tracker and dialogs."""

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
        self._choice = choice
        feed = self._open(choice)
        screen = describe(self._pointer.monitor, self._measured)
        self._view, self._is_hidden, self._lacks_keys = Placement(screen, screen.box), False, False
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
        self.canvas.pictures.media = self.outputs.sounds = board_media(profile)
        self.setWindowTitle(f"Yarbus – {profile.name}")
        self.add_button(N_("Settings"), self.open_settings)
        self.add_button(N_("Set up tracker"), self.open_wizard)
        self.partner = QLineEdit(maxLength=_MAX_HEARD, placeholderText=_("What you said to them"))
        self.partner.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.partner.returnPressed.connect(self._hear)
        self.strip.insertWidget(1, self.partner, 1)
        self.helper: QWidget | None = None
        self._borrows = self._holds_keys = False
        self.switch.follow_focus()
        self._has_closed = threading.Event()
        self._tracker = ThreadPoolExecutor(1, "tracker")
        self._watching = QTimer(self, interval=_WATCH_MS)
        self._watching.timeout.connect(self.follow_screen)
        self._watching.start()
        self._place()
        # Qt keeps these slow steps to this thread, so they come before anyone can call.
        self.outputs.speech.bank = VoiceBank(profile)
        self.outputs.speech.use(setup.settings)
        self.outputs.speech.list_voices()
        load_icons()
        profile.remember()
        live.feed = feed
        QTimer.singleShot(1000, self, self._settle_in)

    def change(self, **settings: Any) -> None:
        """Raises `YarbusError` for a value that the session would refuse."""
        self.live.frame.settings.changed(settings)
        self.live.post(SettingsChanged(settings))

    def retranslate(self) -> None:
        super().retranslate()
        self.partner.setPlaceholderText(_("What you said to them"))
        if isinstance(self.helper, SettingsDialog) and self.helper.isVisible():
            QTimer.singleShot(0, self.helper, self.helper.retranslate)

    def toggle_full_screen(self) -> None:
        self.change(full_screen=not self.frame.settings.full_screen)

    def follow(self, before: Frame) -> None:
        super().follow(before)
        view = self.frame.view
        needs_screen = view.page != before.view.page and view.page in _WHOLE_SCREEN_PAGES
        # So a nod, or scanning past Call and the replies, closes a dialog that was left open.
        if self.helper and (needs_screen or self._is_in_the_way(self.helper, before)):
            self.helper.close()
        old, new = before.settings, self.frame.settings
        if old.language != new.language:
            self.outputs.speech.list_voices()
            self.outputs.check_sound()
            self.retranslate()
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
        self._keep_keys_for_switch()
        lacks_keys = self.frame.settings.switch_selects and not QApplication.activeWindow()
        if lacks_keys != self._lacks_keys:
            self._lacks_keys = lacks_keys
            self.live.post(FocusChanged(lacks_keys))
        if not self.isVisible() or self.isMinimized() or min(area[2:]) < 50:
            return
        before, self._view = self._view, Placement(screen, area)
        if screen != before.screen:
            self.live.post(self._connection(self.live.feed))
        elif area != before.viewport:
            self.live.post(WindowMoved(area))

    def open_settings(self) -> None:
        self._show_helper(SettingsDialog(self, self.live, self.profile, self.outputs))

    def open_wizard(self) -> None:
        if isinstance(self.helper, Wizard) and self.helper.isVisible():
            return
        wizard = Wizard(self.profile, self._choice)
        wizard.opening.connect(self._lend_source)
        wizard.saw.connect(self._borrow_gaze)
        wizard.closed.connect(self._reconnect)
        self._show_helper(wizard)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._watching.stop()
        if self.helper:
            self.helper.blockSignals(True)
            self.helper.close()
        self._tracker.shutdown()
        super().closeEvent(event)
        self._has_closed.set()
        self.profile.release()

    def _is_in_the_way(self, helper: QWidget, before: Frame) -> bool:
        """Of a scan. A dialog leaves Call and the replies in view, but the wizard's dots do not."""
        scan = self.frame.view.scan
        if not (scan and scan.lit and helper.isVisible()):
            return False
        is_past_replies = scan.is_inside and scan.lit[0] not in scan.groups[0]
        # A group of one control acts at once, so only the new page shows that it was chosen.
        if (old := before.view.scan) and old.lit and before.view.page != self.frame.view.page:
            is_past_replies |= old.lit[0] not in old.groups[0]
        return is_past_replies or bool(helper.property("covers_screen"))

    def _keep_keys_for_switch(self) -> None:
        """Once each time that gaze is lost, so that a carer can still use another program."""
        frame = self.frame
        has_no_gaze = frame.view.scan is not None or frame.lost_ms > _TAKE_KEYS_MS
        holds_keys = frame.settings.switch_selects and has_no_gaze
        if holds_keys != self._holds_keys and self.isVisible():
            self._holds_keys = holds_keys
            # Not through the widget, which would make its window anew, and a little lower.
            gives_keys = frame.settings.send_keys and not holds_keys
            self.windowHandle().setFlag(Qt.WindowType.WindowDoesNotAcceptFocus, gives_keys)
            self.overrideWindowFlags(self.windowHandle().flags())
            if holds_keys and not QApplication.activeWindow():
                self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
                self.raise_()
                self.activateWindow()

    def _hear(self) -> None:
        self.live.post(PartnerSpoke(self.partner.text().strip()))
        self.partner.clear()
        self.switch.forget_carer()
        QTimer.singleShot(
            0, self, self.setFocus
        )  # a switch sends its key to whatever has the focus

    def _key(self, event: QKeyEvent) -> None:
        """Ignore keys that were meant for the other person's box, or for a dialog."""
        if not self.partner.hasFocus() and QApplication.activeWindow() in (self, None):
            super()._key(event)

    def _show_helper(self, window: QWidget) -> None:
        """Above the keyboard even if that stays on top, and clear of the side that has Call."""
        if self.helper:
            self.helper.close()
            self.helper.deleteLater()
        self.helper = self._pointer.busy_in = window
        window.setParent(self, Qt.WindowType.Dialog | Qt.WindowType.WindowStaysOnTopHint)
        share = self.frame.view.regions.page.width / self.frame.view.regions.viewport.width
        window.resize(min(window.width(), round(share * self.width()) - 20), window.height())
        window.move(self.geometry().topLeft() + QPoint(8, 8))
        window.show()
        window.raise_()
        window.activateWindow()

    def _open(self, choice: SourceChoice) -> Feed:
        """A remembered source that no longer works must not keep the window from opening."""
        try:
            source = choice.open(self._pointer.position, self.profile)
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
        self._with_tracker(self._let_go if self._borrows else self._take_back)

    def _let_go(self) -> None:
        feed, self.live.feed = self.live.feed, NoFeed(_("The tracker is being set up."))
        feed.close()

    def _take_back(self) -> None:
        if isinstance(self.live.feed, NoFeed):
            self.live.feed = self._open(self._choice)

    def _with_tracker(self, job: Callable[[], None]) -> None:
        """In order, on another thread: a source can take seconds to open or close."""

        def guarded() -> None:
            try:
                job()
            except Exception as error:
                FAULTS.report(error)

        self._tracker.submit(guarded)

    def _borrow_gaze(self, item: Sample | Tick) -> None:
        if self._borrows:
            self.live.post(item)

    def _reconnect(self) -> None:
        self._choice = self.profile.load(SOURCE) or self._choice
        self._measured, self.source_title = self.profile.load(SCREEN), _title(self._choice)
        monitor = self._pointer.monitor = find_monitor(self._measured)
        self._view = Placement(describe(monitor, self._measured), self._view.viewport)
        self._place()
        self._with_tracker(self._reopen)

    def _reopen(self) -> None:
        old, self.live.feed = self.live.feed, NoFeed("")
        old.close()
        feed = self._open(self._choice)
        self.live.post(self._connection(feed))
        self.live.wait(for_disk=False)  # so that no sample meets the old calibration
        self.live.feed = feed

    def _place(self) -> None:
        settings = self.frame.settings
        # Keys go to whichever program has the focus, so when sending we must never take it.
        gives_keys = settings.send_keys and not self._holds_keys
        self.setWindowFlag(Qt.WindowType.WindowDoesNotAcceptFocus, gives_keys)
        self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint, settings.send_keys)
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

    def _settle_in(self) -> None:
        if self.isVisible():
            self.outputs.check_sound()
            stay_awake(self._has_closed)
            threading.Thread(target=load_catalogues, daemon=True).start()


def _title(choice: SourceChoice) -> str:
    source_type = source_types().get(choice.name)
    return source_type.title.split(",")[0] if source_type else choice.name


def open_typing(profile: Profile, choice: SourceChoice) -> LiveWindow:
    """The window that follows a first calibration."""
    changes = {"full_screen": True, "language": language_of(profile)}
    return LiveWindow(profile, choice, builtin_model("default"), changes=changes)


def run_typing(
    profile: Profile,
    choice: SourceChoice,
    model: Model,
    record_to: Path | None,
    changes: Mapping[str, Any],
) -> None:
    application()
    run(LiveWindow(profile, choice, model, record_to, changes))
