from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from events.models import Article, Import, Stream
from events.store import articles
from tests.news import FIRE, VOTE, assert_sound

pytestmark = pytest.mark.django_db


@pytest.fixture
def news(tmp_path):
    path = tmp_path / "news.csv"
    path.write_text(
        "title,Whence,Whither,date\n"
        f"{FIRE},Herald,https://herald.example/silo-fire,03/04/2026\n"
        f"{FIRE} again,Post,https://post.example/silo-fire,04/04/2026\n"
        f"{VOTE},Post,https://post.example/quota-vote,04/04/2026\n"
    )
    return path


def run(*arguments):
    out = StringIO()
    call_command(*map(str, arguments), stdout=out)
    return out.getvalue()


def test_importing_again_with_another_date_order_mends_and_regroups(news):
    run("import_articles", news, "--date-order", "mdy")
    stream = Stream.objects.get()
    assert stream.events.filter(merged_into=None).count() == 3

    said = run("import_articles", news, "--date-order", "dmy")
    assert "0 new, 1 changed, 2 already known" in said
    assert {article.time.month for article in Article.objects.all()} == {4}
    assert stream.events.filter(merged_into=None).count() == 2
    assert_sound(stream)
    assert "Corrected" in run("list_imports")


def test_the_mapping_is_remembered(news):
    mapping = ("--column", "source=Whence", "--column", "url=Whither", "--date-order", "dmy")
    run("import_articles", news, *mapping)
    said = run("import_articles", news, "--stream", "NEWS")
    assert "--column source=Whence" in said
    assert "0 new, 0 changed, 3 already known" in said


def test_a_mended_file_corrects_a_named_import_which_can_then_be_undone(news):
    run("import_articles", news, "--date-order", "dmy", "--stream", "port")
    number = Import.objects.get().pk
    news.write_text(f"title,date\n{VOTE},2026-05-06\n")
    assert "2 removed" in run("import_articles", news, "--corrects", number)
    assert Article.objects.get().time.month == 5

    assert "1 removed" in run("undo_import", number)
    with pytest.raises(CommandError, match="already been undone"):
        run("undo_import", number)
    with pytest.raises(CommandError, match="no import"):
        run("undo_import", number + 1)


def test_an_interrupted_import_says_what_it_kept_and_can_be_finished(news, monkeypatch):
    store = articles._store

    def interrupt_the_second(*batch):
        if Article.objects.exists():
            raise KeyboardInterrupt
        return store(*batch)

    with monkeypatch.context() as fault:
        fault.setattr(articles, "ARTICLES_PER_COMMIT", 2)
        fault.setattr(articles, "_store", interrupt_the_second)
        with pytest.raises(CommandError, match="kept 2 new") as stop:
            run("import_articles", news, "--date-order", "dmy")
    assert stop.value.returncode == 130
    assert Import.objects.get().new == 2
    assert "Unfinished" in run("list_imports")

    assert "3 new, 0 changed, 0 already known" in run("import_articles", news)
    assert Import.objects.get().status == "done"
