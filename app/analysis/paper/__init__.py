"""The paper's evaluation: its exclusions, cross-validation, tables and plots."""
