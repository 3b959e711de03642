"""Builds the Windows installer. docs/development/windows-installer.md says how."""
