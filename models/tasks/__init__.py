"""From fixations to a task: among objects, or on a picture with areas of interest."""
