"""The timings as tables: each feature by size, and the gaps to the goals, worst first."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from benchmarks.features.timing import Timing
from benchmarks.harness import print_table

GOAL = 0.5
"""Of a peer's time."""
MOST_GROWTH = 1.2
"""Ten times the input may cost twelve times the time."""


def _cell(timing: Timing) -> str:
    text = f"{timing.seconds:.3f}" if timing.seconds < 1 else f"{timing.seconds:.1f}"
    if timing.peer_seconds:
        text += f" ({timing.seconds / timing.peer_seconds:.2g} × {timing.peer})"
    return text + (f", {timing.megabytes:,.0f} MB" if timing.megabytes else "")


def _by_feature(timings: Sequence[Timing]) -> list[Timing]:
    features = list(dict.fromkeys(each.feature for each in timings))
    return sorted(timings, key=lambda each: features.index(each.feature))


def print_timings(fixed: Sequence[Timing], by_size: Mapping[int, Sequence[Timing]]) -> None:
    cells: dict[str, dict[str, str]] = defaultdict(dict)
    for each in fixed:
        cells[each.feature][each.interface] = _cell(each)
    interfaces = list(dict.fromkeys(each.interface for each in fixed))
    rows = ([feature, *(row.get(each, "") for each in interfaces)] for feature, row in cells.items())
    if fixed:
        print_table(["Seconds", *interfaces], rows)
    lines = zip(*map(_by_feature, by_size.values()), strict=True)
    rows = ([f"{line[0].feature}, {line[0].interface}", *map(_cell, line)] for line in lines)
    print_table(["Seconds", *(f"{size:,} documents" for size in by_size)], rows)


def print_gaps(fixed: Sequence[Timing], by_size: Mapping[int, Sequence[Timing]]) -> None:
    gaps = [
        (each.seconds / each.peer_seconds / GOAL, each, f"{_cell(each)}{where}")
        for where, timings in [("", fixed), *((f" at {size:,}", timings) for size, timings in by_size.items())]
        for each in timings
        if each.peer_seconds
    ]
    for (few, before), (many, after) in pairwise(by_size.items()):
        for small, large in zip(before, after, strict=True):
            growth = large.seconds / small.seconds
            text = f"{growth:.1f} × the time from {few:,} to {many:,}"
            gaps.append((growth / (MOST_GROWTH * many / few), large, text))
    missed = sorted((gap for gap in gaps if gap[0] > 1), key=lambda gap: -gap[0])
    rows = ([f"{each.feature}, {each.interface}", text, f"{factor:.1f}"] for factor, each, text in missed)
    print_table(["Gap", "Measured", "Times the goal"], rows)
