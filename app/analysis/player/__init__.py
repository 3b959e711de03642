"""What the player shows, without Qt."""
