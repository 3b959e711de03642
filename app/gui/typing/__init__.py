"""The typing window."""
