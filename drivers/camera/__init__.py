"""From a camera's frames to features of the eyes. Most of it needs the `webcam` extra."""
