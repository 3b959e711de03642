"""A typing session, without Qt: the same state serves a window, a replay and a simulation."""
