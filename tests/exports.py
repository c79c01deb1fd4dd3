"""Reading what `cluster` and `export_events` write, and scoring it apart from the product."""

import csv
import json

from scorch.scores import b_cubed

from tests.news import partition


def read_events(path):
    with path.open(encoding="utf-8", newline="") as file:
        return {row["id"]: row["event"] for row in csv.DictReader(file)}


def grouping(path):
    return partition(read_events(path))


def bcubed_f1(gold_path, predicted_path):
    gold, predicted = read_events(gold_path), read_events(predicted_path)
    labelled = {article: predicted[article] for article in gold}
    return b_cubed(list(partition(gold)), list(partition(labelled)))[2]


def read_rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
