"""Classify each named dataset with whichever tsviz Python finds, and print the accuracies and times as JSON."""

import json
import sys
import time

import tsviz


def main(method: str, folders: list[str]) -> None:
    tsviz.classify(tsviz.load("GunPoint"), method)  # compiles
    results = []
    for data in map(tsviz.load, folders):
        began = time.perf_counter()
        results.append((tsviz.classify(data, method).accuracy, time.perf_counter() - began))
    print(json.dumps(results))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
