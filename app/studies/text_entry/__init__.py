"""The text-entry study: phrases are presented, and transcribed by several methods."""
