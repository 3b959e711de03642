"""ISCAN's formats: its serial stream, its text export, and what its channels mean."""
