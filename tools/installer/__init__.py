"""Builds the Windows installer. docs/windows-installer.md says how."""
