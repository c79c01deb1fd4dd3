import gzip
from datetime import timedelta
from pathlib import Path

import lxml.html
import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.utils import timezone

from config.middleware import MAX_REQUEST_BYTES
from events.models import Article, Import, Stream, Upload
from events.pipeline.tasks import recluster_streams
from events.store import articles
from events.uploads import previews
from events.uploads.importing import ABANDONED_AFTER
from events.uploads.tasks import import_uploads
from tests.news import assert_sound, cluster_all

CROATIAN = "Naslov vijesti;Dan objave\nPožar u luci;03.04.2026\n;04.04.2026\n".encode("cp1250")
UNUSUAL = (
    b"title,Whence,Whither,date\n"
    b"Port shut by fire,Herald,https://herald.example/port-shut,03/04/2026\n"
    b"Bridge reopens early,Post,https://post.example/bridge-open,05/04/2026\n"
)


@pytest.fixture
def send(client, editor):
    client.force_login(editor)

    def send(content, name="vijesti.csv", to="/upload/", **fields):
        data = {"file": SimpleUploadedFile(name, content), "stream": "news", **fields}
        return client.post(to, data, follow=True)

    return send


@pytest.fixture
def choose(client):
    """Submit the latest upload's preview as a browser would, with some fields changed."""

    def choose(start=False, **changes):
        address = Upload.objects.latest("pk").get_absolute_url()
        [form] = lxml.html.fromstring(client.get(address).text).xpath("//main//form")
        data = dict(form.form_values()) | changes | ({"import": ""} if start else {})
        client.post(address, data)
        if start:
            work()
        return client.get(address).text

    return choose


def work():
    import_uploads()
    cluster_all()
    import_uploads()
    recluster_streams()


def stored_files():
    return list(settings.MEDIA_ROOT.glob("articles/*"))


def test_a_file_is_mapped_previewed_and_imported(client, send):
    assert "no title or text column" in send(CROATIAN).text
    upload = Upload.objects.get()
    mapping = {"title": "Naslov vijesti", "published": "Dan objave", "date_order": "dmy"}
    page = client.post(upload.get_absolute_url(), mapping, follow=True).text
    assert "Požar u luci" in page
    assert "3 Apr 2026" in page
    assert not Stream.objects.exists()

    page = client.post(upload.get_absolute_url(), {**mapping, "import": ""}, follow=True).text
    assert "Waiting for a worker" in page
    import_uploads()
    assert "Clustered: 0 of 1" in client.get(upload.get_absolute_url()).text
    cluster_all()

    assert "vijesti.csv, row 3" in client.get(upload.get_absolute_url()).text
    assert Article.objects.get().title == "Požar u luci"
    assert not upload.file.storage.exists(upload.file.name)


def test_an_unreadable_file_is_explained_and_not_kept(send):
    before = stored_files()
    assert "damaged or incomplete" in send(b"\x1f\x8b\x08 broken", "news.csv.gz").text
    assert (Upload.objects.count(), stored_files()) == (0, before)


def test_an_import_whose_worker_died_starts_again_and_counts_once(send, monkeypatch):
    send(b"title\nPort shut\nBridge reopens\n")
    Upload.objects.update(status="queued")
    store = articles._store

    def store_only_one(*batch):
        if Article.objects.exists():
            raise OperationalError
        return store(*batch)

    with monkeypatch.context() as fault:
        fault.setattr(articles, "ARTICLES_PER_COMMIT", 1)
        fault.setattr(articles, "_store", store_only_one)
        with pytest.raises(OperationalError):
            import_uploads()
    import_uploads()
    assert Article.objects.count() == 1

    Upload.objects.update(updated=timezone.now() - timedelta(minutes=2))
    import_uploads()
    counts = Upload.objects.get(status="done").counts
    assert (counts["new"], counts["known"], Import.objects.get().new) == (2, 0, 2)


def test_an_editor_is_held_to_the_streams_that_add_feeds_allows(send, stream):
    Stream.objects.create(name="demo", fictional=True)
    assert "may not add one" in send(UNUSUAL, stream="another").text
    assert "fiction" in send(UNUSUAL, stream="demo").context["form"].errors["stream"][0]
    send(UNUSUAL, stream="News")
    assert Upload.objects.get().stream_name == "news"


def test_the_same_file_opens_as_before_and_other_choices_correct_it(send, choose):
    page = send(UNUSUAL).text
    assert "No publisher" in page
    assert "--column" not in page
    choose(start=True, date_order="mdy")
    ids = set(Article.objects.values_list("pk", flat=True))

    assert "already in the stream" in send(UNUSUAL).text
    page = choose(start=True, date_order="dmy", source="Whence", url="Whither")
    assert "is corrected" in page
    assert {(a.pk in ids, a.published.month, bool(a.url)) for a in Article.objects.all()} == {
        (True, 4, True)
    }
    assert_sound(Stream.objects.get())

    send(UNUSUAL)
    choose(start=True)
    assert (Upload.objects.latest("pk").counts["known"], Article.objects.count()) == (2, 2)


def test_another_file_with_the_same_columns_takes_the_mapping_but_not_the_date_order(send, choose):
    send(UNUSUAL)
    choose(start=True, date_order="dmy", source="Whence")
    page = send(UNUSUAL.replace(b"Port", b"Mill"))
    assert page.context["shown"].columns["source"] == "Whence"
    assert page.context["shown"].needs_date_order


def test_a_mended_copy_takes_an_imports_place_and_can_be_undone(client, send, choose):
    send(UNUSUAL)
    choose(start=True, date_order="dmy")
    address = Import.objects.get().get_absolute_url()
    send(b"title,date\nPort shut by fire,2026-04-09\n", to=f"{address}correct/")
    choose(start=True)
    assert Article.objects.get().published.day == 9
    assert "Corrected" in client.get("/imports/").text

    assert "<strong>1 article</strong>" in client.get(f"{address}undo/").text
    client.post(f"{address}undo/")
    work()
    assert "1 article removed" in client.get(address).text
    assert "already been undone" in client.post(f"{address}undo/", follow=True).text
    assert not Article.objects.exists()


LATE_DATE = b"title,date\n" + b"Port shut,2026-04-03\n" * 20 + b"Bridge reopens,03/04/2026\n"


def test_an_ambiguous_date_anywhere_is_asked_about(send, choose):
    page = send(LATE_DATE).text
    assert "row 22" in page
    assert "--date-order" not in page
    choose(start=True)
    assert not Article.objects.exists()
    assert "The import is done" in choose(start=True, date_order="dmy")


def test_an_import_that_outran_its_check_returns_to_the_question(client, send):
    send(LATE_DATE)
    Upload.objects.update(status="queued")
    import_uploads()
    assert "Which is it?" in client.get(Upload.objects.get().get_absolute_url()).text


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzipped"])
def test_a_large_file_is_read_by_a_worker(client, send, monkeypatch, pack):
    monkeypatch.setattr(previews, "BYTES_WITHIN_REQUEST", len(LATE_DATE) - 1)
    assert "A worker is reading" in send(pack(LATE_DATE)).text
    import_uploads()
    address = Upload.objects.get().get_absolute_url()
    assert client.get(address, headers={"HX-Trigger": "reading"})["HX-Refresh"] == "true"
    assert "Which is it?" in client.get(address).text


def test_the_header_row_and_the_encoding_can_be_overruled(send, choose):
    send("title,text\nheadline,body\nPožar u luci,Gori\n".encode("cp852"))
    assert "Požar u luci" in choose(encoding="cp852")
    assert "errorlist" not in choose(header_row="2")
    choose(start=True)
    assert Article.objects.get().title == "Požar u luci"


def test_a_file_that_reads_only_in_a_named_encoding_reaches_its_preview(send, choose):
    send("title,text\nPožar u luci,Gori\n".encode("utf-16-le"))
    assert "Požar u luci" in choose(encoding="utf-16-le")


def test_a_path_in_nested_json_can_be_mapped(send, choose):
    send(b'[{"title": "Port shut", "inner": {"words": "Smoke over the quay"}}]', "news.json")
    choose(start=True, text="inner.words")
    assert Article.objects.get().text == "Smoke over the quay"


def test_an_oversized_request_is_refused_unread(client):
    response = client.post("/upload/", CONTENT_LENGTH=str(MAX_REQUEST_BYTES + 1))
    assert response.status_code == 413


def test_an_import_that_fails_unexpectedly_says_so_and_is_not_tried_again(
    client, send, monkeypatch
):
    send(b"title\nPort shut\n")
    Upload.objects.update(status="queued")
    monkeypatch.setattr(articles, "_store", lambda stream, rows: 1 / 0)
    import_uploads()
    upload = Upload.objects.get()
    assert (upload.status, upload.file.name, Article.objects.count()) == ("failed", "", 0)
    assert "The import failed" in client.get(upload.get_absolute_url()).text


def test_an_abandoned_preview_is_deleted_with_its_file(send):
    send(b"title\nPort shut\n")
    path = Path(Upload.objects.get().file.path)
    import_uploads()
    assert path.exists()
    Upload.objects.update(updated=timezone.now() - ABANDONED_AFTER)
    import_uploads()
    assert (Upload.objects.exists(), path.exists()) == (False, False)
