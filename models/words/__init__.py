"""From fixations to a word: emissions, the decoder and training."""
