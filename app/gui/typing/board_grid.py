"""A board as the carer sees it: a table of its places."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QDropEvent, QIcon, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from ...formats.boards import Board, BoardButton
from ...formats.boards.writing import LIST_COLUMNS
from ..canvas import icon
from ..pictures import Pictures
from ..theme import current_theme

_ICON_PX = 36


class BoardGrid(QTableWidget):
    """Shows the buttons, and an empty row for more. A place is chosen, or dragged to another."""

    chosen = Signal(int)
    dragged = Signal(int, int)

    def __init__(self, pictures: Pictures) -> None:
        super().__init__()
        self._pictures, self._board = pictures, Board("")
        self.horizontalHeader().hide()
        self.horizontalHeader().setMinimumSectionSize(100)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(4 * self.fontMetrics().height())
        self.setIconSize(QSize(_ICON_PX, _ICON_PX))
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setDragDropMode(QAbstractItemView.DragDropMode.DragDrop)
        self.currentCellChanged.connect(lambda row, column, *_: self._choose(row, column))
        self.verticalScrollBar().valueChanged.connect(self._fill)
        pictures.arrived.connect(self._fill)

    def show_board(self, board: Board, at: int) -> None:
        self._board, columns = board, board.columns or LIST_COLUMNS
        with QSignalBlocker(self):
            self.setColumnCount(columns)
            self.setRowCount(max(len(board.cells), at) // columns + 1)
            self.setCurrentCell(*divmod(at, columns))
        self._fill()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill()

    def dropEvent(self, event: QDropEvent) -> None:
        index, columns = self.indexAt(event.position().toPoint()), self.columnCount()
        if event.source() is self and index.isValid():
            at = self.currentRow() * columns + self.currentColumn()
            self.dragged.emit(at, index.row() * columns + index.column())
        event.ignore()  # the board changes, and the table follows it

    def _choose(self, row: int, column: int) -> None:
        if row >= 0:
            self.chosen.emit(row * self.columnCount() + column)

    def _fill(self) -> None:
        """Only the rows in view, since a board may have hundreds of pictures."""
        first, cells, columns = max(self.rowAt(0), 0), self._board.cells, self.columnCount()
        in_view = self.height() // self.verticalHeader().defaultSectionSize() + 2
        for at in range(first * columns, min(first + in_view, self.rowCount()) * columns):
            button = cells[at] if at < len(cells) else None
            self.setItem(*divmod(at, columns), self._item(button))

    def _item(self, button: BoardButton | None) -> QTableWidgetItem:
        item, theme = QTableWidgetItem(), current_theme()
        item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        if button is None:
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsDragEnabled)
            return item
        item.setText(button.label or button.says)
        font = self.font()
        font.setBold(button.pinned)
        item.setFont(font)
        fill = theme.tinted(button.colour) if button.colour else theme.control
        item.setBackground(QColor(theme.wash(theme.bad) if button.urgent else fill))
        mark = "pin" if button.pinned else button.icon or "folder-outline" * bool(button.link)
        if button.picture:
            image = self._pictures.get(button.picture)
            item.setIcon(QIcon(QPixmap.fromImage(image)))
        elif mark:
            item.setIcon(icon(mark, theme.muted))
        return item
