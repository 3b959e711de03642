"""Task inference, among objects and on pictures."""
