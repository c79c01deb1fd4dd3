"""The measures. Each takes one label per article, in the order of arrival."""
