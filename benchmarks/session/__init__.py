"""Whole typing sessions: entry rate, accidents, endurance and speech."""
