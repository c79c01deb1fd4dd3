"""Newsfold beside river's TextClust and scikit-learn's average linkage."""
