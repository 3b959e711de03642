"""Builders of the data that ships with Yarbus, and the converter of public data sets."""
