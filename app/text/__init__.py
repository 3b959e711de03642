"""Text and its edits, spacing and capitals. It knows nothing of gaze."""
