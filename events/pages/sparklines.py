"""Draws when a story's articles came, as a few small bars."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from functools import cached_property
from itertools import pairwise

from django.utils import timezone

HEIGHT = 20
# A lone article would otherwise stand as tall as a great story's peak.
LOWEST_PEAK = 4


@dataclass(frozen=True)
class TimeAxis:
    """Every sparkline of a page has the same one, so that they can be compared."""

    start: datetime
    end: datetime
    bars: int = 24

    @property
    def step(self) -> timedelta:
        return max((self.end - self.start) / self.bars, timedelta.resolution)

    def counts(self, times: Iterable[datetime]) -> list[int]:
        if self.end - self.start < timedelta(days=2):
            # An article that has only a date is stored at midnight, which was not its hour.
            zone = timezone.get_current_timezone()
            times = (moment for moment in times if moment.astimezone(zone).time() != time.min)
        ordered = sorted(times)
        last = bisect_right(ordered, self.end)
        cuts = [bisect_left(ordered, edge, hi=last) for edge in self._edges]
        return [after - before for before, after in pairwise([*cuts, last])]

    @cached_property
    def _edges(self) -> list[datetime]:
        """Where each bar begins. The last one takes in the axis's end."""
        return [self.start.astimezone(UTC) + bar * self.step for bar in range(self.bars)]


def outline(counts: list[int]) -> str:
    """An SVG path with a bar in each unit of width, up to `HEIGHT` tall."""
    peak = max(LOWEST_PEAK, *counts)
    heights = (max(1.5, count / peak * HEIGHT) if count else 0 for count in counts)
    return "".join(f"M{x} {HEIGHT}v-{h:.1f}h.72v{h:.1f}z" for x, h in enumerate(heights) if h)
