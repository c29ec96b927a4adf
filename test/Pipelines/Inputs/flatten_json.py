"""Prints each number in the JSON on standard input after its path."""

import json
import sys


def show(path, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            show([*path, key], inner)
    else:
        print(".".join(path), value)


show([], json.load(sys.stdin))
