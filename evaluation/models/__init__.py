from evaluation.models.gold_sets import GoldSet, Snapshot
from evaluation.models.runs import Run, Trial

__all__ = ["GoldSet", "Run", "Snapshot", "Trial"]
