"""The accuracy and cost of decoding whole sentences."""
