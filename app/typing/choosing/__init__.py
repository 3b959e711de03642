"""How gaze chooses a control: which one is meant, and when."""
