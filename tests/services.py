"""Fixtures that run Newsfold as separate, real processes."""

import os
import shutil

import pytest

from benchmarks.install import ADMIN_PASSWORD, Install, scratch_database


@pytest.fixture
def postgres_url():
    if not (server := os.environ.get("TEST_DATABASE_URL")):
        pytest.skip("TEST_DATABASE_URL names no PostgreSQL server.")
    with scratch_database(server) as url:
        yield url


@pytest.fixture
def local(tmp_path):
    """An install on SQLite, with nothing run yet."""
    with Install(tmp_path / "local") as install:
        yield install


@pytest.fixture
def production(tmp_path, postgres_url):
    """A migrated install on PostgreSQL with a Redis of its own. Start what the test needs."""
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not on PATH.")
    with Install(tmp_path / "production", postgres_url) as install:
        install.prepare()
        install.start_redis()
        yield install


def log_in(page, install, path="/"):
    page.goto(f"{install.url}/login/?next={path}")
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", ADMIN_PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: "/login/" not in url)
