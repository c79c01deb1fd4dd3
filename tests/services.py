"""Fixtures that run Newsfold as separate, real processes."""

import os
import shutil
from functools import partial
from urllib.parse import urlsplit

import pytest

from benchmarks.install import ADMIN_PASSWORD, Install, scratch_database


@pytest.fixture(scope="session")
def postgres_server():
    if not (server := os.environ.get("TEST_DATABASE_URL")):
        pytest.skip("TEST_DATABASE_URL names no PostgreSQL server.")
    return server


@pytest.fixture
def postgres_url(postgres_server):
    with scratch_database(postgres_server) as url:
        yield url


@pytest.fixture(scope="session")
def prepared_postgres(postgres_server, tmp_path_factory):
    """Makes copies of one prepared database, since migrating takes several seconds."""
    with scratch_database(postgres_server) as url:
        Install(tmp_path_factory.mktemp("template"), url).prepare()
        yield partial(scratch_database, postgres_server, urlsplit(url).path[1:])


@pytest.fixture
def local(tmp_path):
    """An install on SQLite, with nothing run yet."""
    with Install(tmp_path / "local") as install:
        yield install


@pytest.fixture
def production(tmp_path, prepared_postgres):
    """A migrated install on PostgreSQL with a Redis of its own. Start what the test needs."""
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not on PATH.")
    with prepared_postgres() as url, Install(tmp_path / "production", url) as install:
        install.start_redis()
        yield install


def log_in(page, install, path="/"):
    page.goto(f"{install.url}/login/?next={path}")
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", ADMIN_PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: "/login/" not in url)
