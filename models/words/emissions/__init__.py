"""Where a fixation falls, and how long it lasts, in each state of attention."""
