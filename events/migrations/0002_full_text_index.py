"""Puts each database's own full-text index on SearchEntry.terms."""

from typing import Any

from django.db import migrations

STATEMENTS = {
    "postgresql": [
        """ALTER TABLE events_searchentry ADD COLUMN lexemes tsvector
           GENERATED ALWAYS AS (array_to_tsvector(string_to_array(terms, ' '))) STORED""",
        "CREATE INDEX search_by_lexeme ON events_searchentry USING gin (lexemes)",
    ],
    # Altering SearchEntry makes SQLite rebuild its table, which drops these triggers.
    "sqlite": [
        """CREATE VIRTUAL TABLE events_search USING fts5(
           terms, content=events_searchentry, content_rowid=article_id,
           tokenize=ascii, detail=none, columnsize=0)""",
        """CREATE TRIGGER search_insert AFTER INSERT ON events_searchentry BEGIN
           INSERT INTO events_search (rowid, terms) VALUES (new.article_id, new.terms); END""",
        """CREATE TRIGGER search_delete AFTER DELETE ON events_searchentry BEGIN
           INSERT INTO events_search (events_search, rowid, terms)
           VALUES ('delete', old.article_id, old.terms); END""",
    ],
}


def create_index(apps: Any, schema_editor: Any) -> None:
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("events", "0001_initial")]
    operations = [migrations.RunPython(create_index)]
