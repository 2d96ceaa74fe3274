"""Finding groups without classes: the distances, the algorithms, and the evidence for a number of groups."""
