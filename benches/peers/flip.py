#!/usr/bin/env python3
"""usage: flip.py REFERENCE.png TEST.png

Prints the mean FLIP error (Andersson et al. 2020) as JSON. It is a process of its own because Linux counts a
parent's peak memory into that of each child that it starts.
"""

import json
import sys

import flip_evaluator

if __name__ == "__main__":
    if len(sys.argv) != 3:
        raise SystemExit(__doc__)
    _, mean, _ = flip_evaluator.evaluate(sys.argv[1], sys.argv[2], "LDR")
    print(json.dumps(dict(mean=mean)))
