"""Speed and size, each beside its baseline in the same run. Start it with benchmarks/run."""
