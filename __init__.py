"""Yarbus works out what someone is looking for from how their eyes move."""

__version__ = "0.1.0"
