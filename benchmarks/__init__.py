"""Speed and memory against peers and targets. Run `python -m benchmarks` from the project's folder."""
