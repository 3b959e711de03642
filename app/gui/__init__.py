"""The windows: thin Qt views of the Qt-free state in `app`."""
