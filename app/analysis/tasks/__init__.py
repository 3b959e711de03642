"""A researcher's own study: task inference, its baselines, evaluation and report."""
