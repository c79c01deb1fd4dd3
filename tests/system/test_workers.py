"""The commands as separate processes, on SQLite alone and on PostgreSQL with real workers."""

import pytest

from events import demo
from tests.exports import grouping, read_rows, write_rows

pytestmark = pytest.mark.services


@pytest.mark.corpus
def test_every_way_of_running_gives_one_grouping(corpora, local, production, tmp_path):
    whole = corpora / "hr-day" / "articles.jsonl"
    rows = read_rows(whole)
    local.manage("cluster", whole, "--output", tmp_path / "memory.csv")
    assert not (local.folder / "home").exists()

    production.start_worker(name="one")
    production.start_worker(name="two")
    production.manage("import_articles", whole)
    production.manage("export_events", "--output", tmp_path / "workers.csv")
    production.manage("check_data")

    local.manage("migrate")
    for part in (rows[:3000], rows[3000:]):
        local.manage("import_articles", write_rows(tmp_path / "part.jsonl", part))
    local.manage("export_events", "--output", tmp_path / "parts.csv")

    expected = grouping(tmp_path / "memory.csv")
    assert grouping(tmp_path / "workers.csv") == expected
    assert grouping(tmp_path / "parts.csv") == expected


def test_an_import_says_when_no_worker_answers_and_loses_nothing(production):
    done = production.manage("import_articles", demo.ARTICLES, check=False)
    assert done.returncode
    assert "No worker answers" in done.stderr
    assert (
        production.python("print(Pending.objects.count() == Article.objects.count() > 0)") == "True"
    )
