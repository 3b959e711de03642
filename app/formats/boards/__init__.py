"""Boards of things to say: how they are stored, and exchanged in the Open Board Format."""

from .stored import BOARDS, Board, BoardButton, Boards, Changes, board_media

__all__ = ["BOARDS", "Board", "BoardButton", "Boards", "Changes", "board_media"]
