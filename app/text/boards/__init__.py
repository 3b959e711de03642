"""Boards as a person has them: the ready ones, with their own changes and additions."""
