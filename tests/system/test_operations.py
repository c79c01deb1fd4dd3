import re
import subprocess

import pytest

from benchmarks.install import Install, kill, scratch_database
from events import demo

pytestmark = pytest.mark.services


def signs_in(install, password):
    with install.session(password) as session:
        return "sessionid" in session.cookies


def test_the_password_is_shown_once_and_can_be_reset(local):
    web = local.start()
    [password] = re.findall(r"Password: (\S+)", local.log("web"))
    assert signs_in(local, password)
    assert (local.folder / "home" / "secret-key").stat().st_mode & 0o077 == 0
    kill(web)

    local.start()
    assert local.log("web").count("Password:") == 1
    for _ in range(10):
        assert not signs_in(local, "a guess")
    assert not signs_in(local, password)

    [new] = re.findall(r"Password: (\S+)", local.manage("reset_password").stdout)
    assert signs_in(local, new)
    assert not signs_in(local, password)


def test_the_deployment_check_is_clean_behind_tls(local):
    local.env |= {"NEWSFOLD_HTTPS": "true", "NEWSFOLD_HOSTS": "news.example"}
    assert "no issues" in local.manage("check", "--deploy", "--fail-level=WARNING").stdout


def test_pg_dump_restores_whole(production, tmp_path):
    postgres_url = production.database_url
    del production.env["CELERY_BROKER_URL"]
    production.manage("import_articles", demo.ARTICLES)
    dump = tmp_path / "newsfold.dump"
    subprocess.run(["pg_dump", "--format=custom", f"--file={dump}", postgres_url], check=True)

    with scratch_database(postgres_url) as url, Install(tmp_path / "restored", url) as restored:
        subprocess.run(
            ["pg_restore", "--clean", "--if-exists", f"--dbname={url}", dump], check=True
        )
        export = ("export_events", "--output=-")
        assert restored.manage(*export).stdout == production.manage(*export).stdout
        restored.manage("check_data")


def test_the_database_is_private_in_a_home_that_others_can_read(local):
    (home := local.folder / "home").mkdir(mode=0o755)
    local.manage("migrate")
    assert (home / "newsfold.sqlite3").stat().st_mode & 0o077 == 0
