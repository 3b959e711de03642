"""The accuracy and speed of decoding single words."""
