"""The Python that tests, benchmarks and the scripts beside this package share."""
