import numpy as np
from PySide6.QtGui import QColor, QImage


def where(widget, colour):
    """The rows and columns at which `widget` is really painted in `colour`."""
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    return np.nonzero(pixels == QColor(colour).rgb())
