"""The paper's two experiments: their design, their running, and what they recorded."""
