"""All that is stored, each with its version and migrations."""
