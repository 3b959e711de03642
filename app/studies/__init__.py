"""Experiments, both the paper's and a researcher's own: designing, running and loading them."""
