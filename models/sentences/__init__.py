"""From fixations to a sentence, with no dwell between its words."""
