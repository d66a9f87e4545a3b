"""Reads series as JSON, and prints the positions at which another tool sees each one step.

A name that ends in -5% keeps only the steps beyond jitstress's default band.
"""

import json
import sys


def otava(values: list[float], band: float) -> list[int]:
    from otava.analysis import compute_change_points

    points, _ = compute_change_points(values, min_magnitude=band)
    return [int(point.index) for point in points]


def asv(values: list[float], band: float) -> list[int]:
    from asv.step_detect import detect_steps

    levels = detect_steps(values)
    return [
        start
        for (_, _, before, _, _), (start, _, after, _, _) in zip(levels, levels[1:])
        if abs(after - before) > band * abs(before)
    ]


tool, _, banded = sys.argv[1].partition("-")
detect = {"otava": otava, "asv": asv}[tool]
json.dump([detect(values, 0.05 if banded else 0.0) for values in json.load(sys.stdin)], sys.stdout)
