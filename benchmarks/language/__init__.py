"""What the language prior gains, and what it costs."""
