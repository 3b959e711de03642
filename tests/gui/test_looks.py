"""What the typing window really paints."""

from dataclasses import replace

import numpy as np
import pytest
import shiboken6
from gazer import Gazer, setup_for
from pixels import where
from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QColor

from yarbus.app.formats.writings import Draft
from yarbus.app.gui.application import button
from yarbus.app.gui.canvas import Canvas
from yarbus.app.gui.chart import Chart
from yarbus.app.gui.theme import THEMES, apply_theme
from yarbus.app.gui.typing.tiles import view_tiles
from yarbus.stimuli.view import Bar, Verb

LIGHT = THEMES["light"]


@pytest.fixture
def painted(qtbot):
    """The rows and columns inside `box` at which a view has `colour`."""
    qtbot.addWidget(canvas := Canvas())
    canvas.resize(1920, 1080)

    def paint(view, colour, box):
        tiles = view_tiles(view, setup_for().settings, LIGHT, "")
        canvas.show_tiles(tiles, view.regions.viewport, LIGHT.background)
        ys, xs = where(canvas, colour)
        inside = (abs(xs - box.x) < box.width / 2) & (abs(ys - box.y) < box.height / 2)
        return ys[inside], xs[inside]

    return paint


def contrast(one, other):
    """As WCAG 2 defines it."""

    def luminance(colour):
        parts = np.array(QColor(colour).getRgbF()[:3])
        linear = np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)
        return linear @ (0.2126, 0.7152, 0.0722) + 0.05

    ratio = luminance(one) / luminance(other)
    return max(ratio, 1 / ratio)


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_every_ink_can_be_read_on_its_surface(theme):
    pairs = [(theme.text, fill) for fill in (theme.key, theme.control, theme.panel)]
    pairs += [(theme.muted, theme.background), (theme.muted, theme.on_accent)]
    for colour in (theme.accent, theme.second, theme.good, theme.bad):
        pairs += [(colour, theme.wash(colour)), (colour, theme.on_accent)]
    assert min(contrast(*pair) for pair in pairs) >= 4.5


def test_a_long_document_shows_four_lines_over_the_whole_width(painted):
    view = Gazer(draft=Draft("nnnn " * 200, name="Letter")).view
    ys, xs = painted(view, LIGHT.text, view.regions.text)
    assert np.count_nonzero(np.diff(np.unique(ys)) > 5) == 3
    assert np.ptp(xs) > 0.9 * view.regions.text.width


def test_the_suggestion_is_large_on_the_key_and_no_hint_lies_over_its_bar(painted):
    gazer = Gazer(setup_for(entry="sentences", finish_early=True))
    gazer.trace("tha")
    view = gazer.view
    key = view.keyboard.keys["a"]
    assert np.ptp(painted(view, LIGHT.second, key)[0]) > 0.4 * key.height
    assert not len(painted(view, LIGHT.muted, view.space_bar)[0])


def test_neither_a_notice_nor_a_call_leaves_a_word_to_take_on_the_lower_bar(painted):
    gazer = Gazer(setup_for(entry="sentences", finish_early=True))
    gazer.trace("tha")
    view = gazer.view
    middle = view.space_bar.part(0.1, 0.2, 0.9, 0.8)
    assert len(painted(view, LIGHT.second, middle)[0])
    told = replace(view, notice="News", hint="News")
    assert len(painted(told, LIGHT.text, middle)[0])
    for covered in (told, replace(view, calling=True)):
        assert not len(painted(covered, LIGHT.second, middle)[0])


def test_the_upper_bar_offers_to_keep_a_word_only_until_it_has_ended():
    gazer = Gazer(setup_for(entry="sentences", finish_early=True))

    def texts():
        return [tile.text for tile in view_tiles(gazer.view, setup_for().settings, LIGHT, "")]

    gazer.trace("the", 420)
    assert "Keep “The”" in texts()
    gazer.look(*gazer.view.keep_bar[:2], 200)
    gazer.look_away()
    assert "glance here to keep the word as traced" in texts()


def test_urgent_phrases_are_red_and_others_are_not(painted):
    gazer = Gazer()
    for category, is_red in (("Urgent", True), ("Comfort", False)):
        gazer.press(Verb.OPEN, f"category:{category}")
        view = gazer.view
        assert bool(len(painted(view, LIGHT.bad, view.regions.page)[0])) == is_red


def test_after_a_word_the_chart_shows_what_may_come_next():
    gazer = Gazer()
    gazer.write("thank")
    assert gazer.view.bars[0].word == "you"


def test_the_chart_has_no_row_of_nothing_and_repaints_its_new_title(qtbot):
    qtbot.addWidget(chart := Chart("Words", least=0.005))
    chart.resize(330, 300)
    chart.show()
    chart.show_bars([Bar("water", 1, 0)])
    alone = chart.grab().toImage()
    chart.show_bars([Bar("water", 1, 0), Bar("later", 0.001, 0)])
    assert chart.grab().toImage() == alone

    class Paints(QObject):
        count = 0

        def eventFilter(self, _watched, event):
            self.count += event.type() == QEvent.Type.Paint
            return False

    qtbot.wait(20)
    chart.viewport().installEventFilter(paints := Paints())
    chart.set_texts("Wörter", ("", ""))
    qtbot.waitUntil(lambda: paints.count > 0)


def test_buttons_follow_the_theme_with_no_style_sheet_that_would_hold_up_call(qtbot, qapp):
    qtbot.addWidget(kept := button("Close", print, primary=True))
    shiboken6.delete(gone := button("Gone", print))
    for name in ("dark", "light"):
        apply_theme(name)
        assert len(where(kept, THEMES[name].accent)[0]) > 500
    assert qapp.styleSheet() == "" and not shiboken6.isValid(gone)
