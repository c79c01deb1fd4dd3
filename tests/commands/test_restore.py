import pytest
from django.core.management import CommandError, call_command

from evaluation.models import GoldSet
from events.models import Stream


def test_it_refuses_an_install_that_has_gold_sets_but_no_streams(db, tmp_path):
    call_command("load_demo")
    GoldSet.objects.update(owner=None)
    Stream.objects.get().articles.all().delete()
    Stream.objects.all().delete()
    with pytest.raises(CommandError, match="has gold sets"):
        call_command("restore", tmp_path / "backup.sqlite3")
