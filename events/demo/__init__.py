"""A stream of model-written fiction, with its gold labels in the column `event`."""

from pathlib import Path

ARTICLES = Path(__file__).with_name("articles.csv")
STREAM = "demo"
TIMEZONE = "Europe/Zagreb"
