import gc
import math
import os
import shutil
from pathlib import Path

import pytest
from django.contrib.auth.models import Group
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import expect

from evaluation.runs import monitor
from events.models import Stream
from newsfold.scorer.files import Scorer
from newsfold.text.wordnet import WordNetError, wordnet_folder
from tests.affairs import BY_NAMES

pytest_plugins = ["tests.services"]
# CI's lanes share two cores, so a page can take far longer than the default five seconds.
expect.set_options(timeout=60_000)

SHARED = Path(os.environ.get("NEWS_DATA", Path(__file__).parents[2] / "shared"))
DATABASE_FIXTURES = {"db", "transactional_db", "live_server", "django_db_setup"}
# What the two databases do differently lies under these, and the access check opens every page.
ON_SQLITE_TOO = (
    "store",
    "selectors",
    "api",
    "commands",
    "config",
    "background",
    "alerts",
    "system",
)
FILES_ON_SQLITE = ("test_access.py", "test_constraints.py", "test_tables.py")

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests that use Django's database, and those that CI runs on SQLite."""
    for item in items:
        fixtures = set(getattr(item, "fixturenames", ()))
        if item.get_closest_marker("django_db") or fixtures & DATABASE_FIXTURES:
            item.add_marker("database")
        if item.path.parent.name in ON_SQLITE_TOO or item.path.name in FILES_ON_SQLITE:
            item.add_marker("sqlite")


def pytest_collection_finish():
    """The collector would otherwise walk every loaded module again and again."""
    gc.freeze()
    gc.set_threshold(100_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skipped test is a failure in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def no_heartbeats(monkeypatch):
    """A monitor's thread cannot see a test's transaction, and would take its run for cancelled."""
    monkeypatch.setattr(monitor, "BEAT_SECONDS", math.inf)


def _shared(name):
    if not (SHARED / name).is_dir():
        pytest.skip(f"No real {name} here; NEWS_DATA names the folder that holds {name}/.")
    return SHARED / name


@pytest.fixture(scope="session")
def corpora():
    return _shared("corpora")


@pytest.fixture
def wordnet():
    try:
        return wordnet_folder()
    except WordNetError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def saved_feeds():
    return _shared("feeds")


@pytest.fixture(scope="session")
def browser_type_launch_args():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (chromium := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not on PATH.")
    # Playwright keeps an event loop running in the test's thread.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
    return {"executable_path": chromium, "args": ["--disable-gpu", "--disable-quic"]}


@pytest.fixture
def linking_by_names(monkeypatch):
    """Invented words are no news, so their stories must not hang on what a fit makes of them."""
    monkeypatch.setattr("newsfold.stories.linker.shipped", lambda: Scorer({"stories": BY_NAMES}))


@pytest.fixture
def tight_arrays(monkeypatch):
    """A short stream then outgrows the kernels' arrays, and the stored articles' queues, often."""
    for name in ("SPARE_ARTICLES", "SPARE_ENTRIES", "EARLY_GROWTH"):
        monkeypatch.setattr(f"newsfold.clustering.c3m.window.{name}", 1)
    monkeypatch.setattr("newsfold.stories.mentions.SPARE_MENTIONS", 1)
    for module in ("clustering.c3m.window", "stories.linker"):
        monkeypatch.setattr(f"newsfold.{module}.MOST_WAITING", 7)


@pytest.fixture
def stream(db):
    return Stream.objects.create(name="news", language="en")


@pytest.fixture
def reader(django_user_model):
    return django_user_model.objects.create_user("reader", password="reader's password")


@pytest.fixture
def editor(django_user_model):
    user = django_user_model.objects.create_user("editor", password="editor's password")
    user.groups.add(Group.objects.get(name="Editors"))
    return user
