"""Mutation testing of the policy and the gate. Run it with `python -m benchmarks.mutation`."""
