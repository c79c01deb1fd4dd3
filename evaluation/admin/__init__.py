from evaluation.admin import gold_sets, runs  # noqa: F401
