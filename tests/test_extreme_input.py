"""No field or parameter gives a server error. PostgreSQL is the stricter, so run it there too."""

import re
from itertools import product

import pytest
from django.contrib import admin
from django.db import transaction
from django.urls import reverse
from lxml import html

from tests.api.conftest import client_for, post
from tests.news import FIRE, article, publish
from tests.routes import furnish, routes

# Varied, so that PostgreSQL cannot compress it to fit an index.
LONG = "".join(chr(0x4E00 + n * 7919 % 20000) for n in range(3000))
HUGE = "9" * 30
TYPED_FIELDS = ".//textarea | .//input[not(@type) or contains('text search url number', @type)]"


@pytest.fixture
def site(stream, admin_user):
    [first, _] = publish(stream, article(FIRE), article(FIRE, "b.example", 5))
    return furnish(stream, first, admin_user, "A grain silo burns")


def pages(site):
    own = [site.fill(path) for name, path in routes() if not name.startswith(("admin:", "logout"))]
    admin.autodiscover()
    models = [model._meta for model in admin.site._registry if model._meta.app_label != "axes"]
    return own + [reverse(f"admin:{meta.app_label}_{meta.model_name}_add") for meta in models]


def status(send, *arguments):
    with transaction.atomic():
        code = send(*arguments).status_code
        transaction.set_rollback(True)
    return code


def forms_on(client, path):
    page = client.get(path)
    is_page = page.status_code == 200 and "html" in page["Content-Type"] and page.content
    return html.fromstring(page.text).forms if is_page else []


def filled_in(form):
    """The form's own values, with something in each required field that has none."""
    values = dict(form.form_values())
    for field in form.xpath(".//*[@required][@name]"):
        choices = field.xpath("option/@value")
        values[field.name] = values.get(field.name) or (choices[-1] if choices else "1")
    return values


def test_no_field_of_any_form_fails_on_a_long_value(admin_client, site):
    tried = {}
    for path in pages(site):
        for form in forms_on(admin_client, path):
            send, action = getattr(admin_client, form.method.lower()), form.action or path
            for field in form.xpath(TYPED_FIELDS):
                if field.name and (key := (re.sub(r"\d+", "", action), field.name)) not in tried:
                    value = HUGE if field.get("type") == "number" else LONG
                    tried[key] = status(send, action, filled_in(form) | {field.name: value})
    assert len(tried) > 30
    assert max(tried.values()) < 500


def test_no_choice_in_the_admin_fails_on_a_malformed_id(admin_client, site):
    tried = []
    for path in (path for path in pages(site) if path.startswith("/admin/")):
        for form in forms_on(admin_client, path):
            for name, value in product(form.xpath(".//select/@name"), ("x", HUGE)):
                tried.append(status(admin_client.post, path, filled_in(form) | {name: value}))
                tried.append(status(admin_client.get, path, {name: value}))
    assert len(tried) > 20
    assert max(tried) < 500


def test_an_admin_action_on_a_malformed_id_is_refused(admin_client):
    for value in ("x", HUGE):
        sent = {"action": "revoke", "_selected_action": value}
        assert admin_client.post("/admin/events/token/", sent).status_code == 400


def test_no_operation_fails_on_a_long_parameter(admin_client, site):
    api = client_for()
    for path, operations in admin_client.get("/api/v1/openapi.json").json()["paths"].items():
        ids = {"event": site.event.pk, "story": site.event.story_id, "article": HUGE}
        address = path.format(stream="news", **ids)
        for parameter in operations["get"]["parameters"]:
            for value in (LONG, HUGE) if parameter["in"] == "query" else ():
                assert status(api.get, address, {parameter["name"]: value}) < 500


def test_a_posted_article_is_stored_or_refused_whatever_a_field_holds(stream):
    fields = ["id", "title", "text", "url", "source", "published", "language", "section"]
    values = [LONG, HUGE, f"https://a.example/{LONG[:1000]}", "a\0b", "a\ud800b", 10**30]
    rows = [{"title": FIRE, "text": name, name: value} for name in fields for value in values]
    assert len(post(client_for(can_post=True), rows).json()["results"]) == len(rows)


def test_a_nul_is_refused_by_name(client, db):
    form = client.post("/login/", {"username": "a\0b", "password": "x"})
    assert (form.status_code, "'username' holds a NUL" in form.text) == (400, True)
    assert "NUL" in client_for().get("/api/v1/streams/news/articles?id=%00").json()["detail"]
