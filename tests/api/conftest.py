import pytest
from django.test import Client

from events.models import Token


def client_for(**fields):
    secret = Token(name="Test", **fields).issue()
    return Client(headers={"Authorization": f"Bearer {secret}"}, enforce_csrf_checks=True)


@pytest.fixture
def api(db):
    return client_for(can_post=True)


def post(client, body, stream="news"):
    return client.post(f"/api/v1/streams/{stream}/articles", body, content_type="application/json")


def get(client, path, **query):
    return client.get(f"/api/v1/{path}", query).json()
