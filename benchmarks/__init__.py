"""What measures Yarbus, by subject. `python -m benchmarks DATA` gives the README's figures."""
