"""Uploading a file: choosing it, previewing it and following its import."""

from zoneinfo import available_timezones

from django.contrib.auth.decorators import permission_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from events.models import Import, Stream, Upload
from events.pipeline.importing import without_blanks
from events.selectors.imports import is_regrouping, listed_imports
from events.store import pending
from events.uploads.forms import FIELD_LABELS, FileForm, MappingForm
from events.uploads.importing import discard
from events.uploads.previews import UploadFindings, examine_if_small, for_the_site
from events.uploads.tasks import import_uploads
from newsfold.intake.files import ReadOptions
from newsfold.intake.understanding import Understanding

REFUSALS_PER_PAGE = 100
RECENT = 5
USUAL_ENCODINGS = (
    *("utf-8", "utf-16-le", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1256", "cp1257"),
    *("iso-8859-2", "cp852", "mac-roman", "koi8-r", "shift_jis", "gb18030", "big5", "euc-kr"),
)

may_add_articles = permission_required("events.add_article", raise_exception=True)


@may_add_articles
def choose_file(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """With `pk`, the file will take the place of that import."""
    mistaken = get_object_or_404(Import, pk=pk) if pk is not None else None
    if mistaken and not mistaken.stands:
        return redirect(mistaken)
    form = FileForm(
        *((request.POST, request.FILES) if request.method == "POST" else ()),
        may_add_stream=request.user.has_perm("events.add_stream"),
        stream=mistaken.stream if mistaken else None,
    )
    if form.is_valid() and (upload := _receive(request, form, mistaken)):
        return redirect(upload)
    own = Upload.objects.filter(user=request.user.pk).defer("refusals", "findings")
    context = {
        "form": form,
        "mistaken": mistaken,
        "stream_names": Stream.objects.filter(fictional=False).values_list("name", flat=True),
        "zones": sorted(available_timezones()),
        "unfinished": own.exclude(status=Upload.Status.DONE).order_by("-pk")[:RECENT],
        "imports": listed_imports()[:RECENT],
    }
    return render(request, "uploads/choose.html", context)


@may_add_articles
def show_upload(request: HttpRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=pk, user=request.user.pk)
    if _page_is_outdated(request, upload):
        return HttpResponseClientRefresh()
    if upload.status != Upload.Status.PREVIEW:
        return _show_progress(request, upload)
    if upload.findings is None:
        return render(request, "uploads/reading.html", {"upload": upload})
    return _map_columns(request, upload, UploadFindings(**upload.findings))


def understood(fields: dict[str, object]) -> dict[str, object]:
    """The context of uploads/understanding.html, from the stored fields of an Understanding."""
    understanding = Understanding(**fields)  # type: ignore[arg-type]
    understanding.warnings = list(map(for_the_site, understanding.warnings))
    sources = [
        (FIELD_LABELS.get(name, name), found) for name, found in understanding.fields.items()
    ]
    return {"understanding": understanding, "sources": sources}


def _page_is_outdated(request: HttpRequest, upload: Upload) -> bool:
    """Each stage's page polls from an element of its own, which the next stage's page lacks."""
    if upload.status != Upload.Status.PREVIEW:
        stage = "import"
    else:
        stage = "reading" if upload.findings is None else "findings"
    return request.headers.get("HX-Trigger", stage) != stage


def _receive(request: HttpRequest, form: FileForm, mistaken: Import | None) -> Upload | None:
    """None, with the cause put on the form, for a file that is seen at once to be unusable."""
    data = form.cleaned_data
    upload = Upload.objects.create(
        user_id=request.user.pk,
        name=data["file"].name,
        file=data["file"],
        stream_name=data["stream"],
        options={"language": data["language"], "timezone": data["timezone"]},
        file_import=mistaken,
    )
    examine_if_small(upload)
    unread = upload.findings and not upload.findings["understanding"]
    # The encoding can be chosen only in the preview.
    if upload.findings and unread and "encoding" not in upload.findings["problem"]:
        form.add_error("file", upload.findings["problem"])
        discard(upload)
        return None
    import_uploads.wake()
    return upload


def _map_columns(request: HttpRequest, upload: Upload, shown: UploadFindings) -> HttpResponse:
    form = MappingForm(
        shown.as_preview(), ReadOptions(**without_blanks(upload.options)), request.POST or None
    )
    if form.is_valid():
        _apply(upload, form, start="import" in request.POST)
        return redirect(upload)
    stream = Stream.objects.filter(name=upload.stream_name).first()
    context = {
        "upload": upload,
        "form": form,
        "shown": shown,
        "zone": upload.options.get("timezone") or (stream.timezone if stream else None),
        "encodings": USUAL_ENCODINGS,
        **understood(shown.understanding),
    }
    return render(request, "uploads/preview.html", context)


def _apply(upload: Upload, form: MappingForm, *, start: bool) -> None:
    previewed = Upload.objects.filter(pk=upload.pk, status=Upload.Status.PREVIEW)
    if form.has_changed():
        upload.options |= form.options
        if form.has_other_sheet:  # with no columns, an earlier import's mapping is looked up
            del upload.options["columns"]
        upload.findings, upload.checked, upload.attempts = None, False, 0
        upload.save(update_fields=["options", "findings", "checked", "attempts", "updated"])
        examine_if_small(upload)
    if start and not (upload.findings and upload.findings["problem"]):
        previewed.update(status=Upload.Status.QUEUED, attempts=0)
    import_uploads.wake()


def _show_progress(request: HttpRequest, upload: Upload) -> HttpResponse:
    waiting = pending.waiting(upload.stream) if upload.stream else None
    if waiting is not None and upload.status == Upload.Status.DONE:
        waiting = waiting.filter(pk__lte=upload.last_article_id)
    left = waiting.count() if waiting is not None else 0
    storing = upload.status in (Upload.Status.QUEUED, Upload.Status.RUNNING)
    made = upload.file_import if upload.status == Upload.Status.DONE else None
    if made and not made.stands:
        return redirect(made)
    context = {
        "upload": upload,
        "made": made,
        "stream": upload.stream,
        "clustered": max(upload.stored - left, 0),
        "working": storing or (left and upload.status == Upload.Status.DONE),
        "indexing": made and made.stream.unindexed.exists(),
        "regrouping": made and is_regrouping(made),
        "refusals": Paginator(upload.refusals, REFUSALS_PER_PAGE).get_page(request.GET.get("page")),
        **understood(made.understanding if made else {}),
    }
    return render(request, "uploads/progress.html", context)
