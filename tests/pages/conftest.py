import pytest


@pytest.fixture
def client(client, reader):
    client.force_login(reader)
    return client
