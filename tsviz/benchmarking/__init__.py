"""Many methods on many datasets: running, storing and ranking them, beside published results."""
