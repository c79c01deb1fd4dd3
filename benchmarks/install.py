"""A throwaway Newsfold made of real processes, for the tests, the benchmarks and the drill."""

import os
import socket
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

import django
import psutil
import psycopg
import requests

ROOT = Path(__file__).parents[1]
ADMIN_PASSWORD = uuid.uuid4().hex

Result = TypeVar("Result")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition: Callable[[], Result], what: str, seconds: float = 240) -> Result:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(0.05)
    return result


def wait_for_port(port: int) -> None:
    def listening() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_for(listening, f"port {port}")


def kill(process: subprocess.Popen[bytes]) -> None:
    """End a process and its children at once, as a power cut would."""
    if process.poll() is None:
        parent = psutil.Process(process.pid)
        family = [parent, *parent.children(recursive=True)]
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


@contextmanager
def scratch_database(server_url: str, template: str = "template0") -> Iterator[str]:
    """The URL of a new database on the PostgreSQL server that `server_url` names."""
    name = f"newsfold_{uuid.uuid4().hex[:12]}"
    server = urlsplit(server_url)
    maintenance = server._replace(path="/postgres").geturl()
    with psycopg.connect(maintenance, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} ENCODING 'UTF8' TEMPLATE {template}")
    try:
        yield server._replace(path=f"/{name}").geturl()
    finally:
        with psycopg.connect(maintenance, autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Install:
    """Use it as a context manager: every process that it started ends with it."""

    def __init__(self, folder: Path, database_url: str = "") -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.root = ROOT  # This is the checkout whose commands it runs.
        self.database_url = database_url
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("NEWSFOLD_", "DJANGO_", "DATABASE_", "CELERY_"))
        }
        own = {"NEWSFOLD_HOME": str(folder / "home"), "DATABASE_URL": database_url}
        self.env = inherited | own | {"PYTHONUNBUFFERED": "1"}
        self.redis_port = free_port()
        self.url = ""
        self.celery_app = "config.celery"
        self._processes: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> "Install":
        return self

    def __exit__(self, *_: object) -> None:
        for process in reversed(self._processes):
            kill(process)

    def manage(self, *arguments: object, check: bool = True) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, "manage.py", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.root, env=self.env, capture_output=True, text=True)
        if check and done.returncode:
            raise RuntimeError(f"{arguments[0]} failed:\n{done.stdout}\n{done.stderr}")
        return done

    def python(self, code: str) -> str:
        """Run code with the models imported, and return what it prints."""
        return self.manage("shell", "--verbosity=0", "-c", code).stdout.strip()

    def attach(self) -> None:
        """Point this process's own Django at the install. Import models only afterwards."""
        os.environ.update(self.env, DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()

    def spawn(
        self, name: str, *command: object, cwd: Path | None = None
    ) -> subprocess.Popen[bytes]:
        with (self.folder / f"{name}.log").open("ab") as log:
            process = subprocess.Popen(
                list(map(str, command)), cwd=cwd or self.root, env=self.env, stdout=log, stderr=log
            )
        self._processes.append(process)
        return process

    def log(self, name: str) -> str:
        return (self.folder / f"{name}.log").read_text(errors="replace")

    def prepare(self) -> None:
        """Migrate, and make the account `admin` with ADMIN_PASSWORD."""
        self.python(
            "from django.core.management import call_command; call_command('migrate', verbosity=0);"
            "from django.contrib.auth.models import User;"
            f"User.objects.create_superuser('admin', password='{ADMIN_PASSWORD}')"
        )

    def session(self, password: str = ADMIN_PASSWORD) -> requests.Session:
        """A web client that has tried to sign in as admin."""
        session = requests.Session()
        session.get(login := f"{self.url}/login/")
        token = session.cookies["csrftoken"]
        form = {"username": "admin", "password": password, "csrfmiddlewaretoken": token}
        session.post(login, form, allow_redirects=False)
        return session

    def start_redis(self) -> subprocess.Popen[bytes]:
        options = (
            "--bind",
            "127.0.0.1",
            "--port",
            self.redis_port,
            "--save",
            "",
            "--dir",
            self.folder,
        )
        redis = self.spawn("redis", "redis-server", *options)
        wait_for_port(self.redis_port)
        self.env["CELERY_BROKER_URL"] = f"redis://127.0.0.1:{self.redis_port}/0"
        return redis

    def start_worker(self, queues: str = "cluster", name: str = "") -> subprocess.Popen[bytes]:
        name = name or queues.replace(",", "-")
        options = ("--queues", queues, "--concurrency=1", f"--hostname={name}@%h")
        quiet = ("--without-mingle", "--without-gossip")
        return self.spawn(name, *self._celery, "worker", *options, *quiet)

    def start_beat(self) -> subprocess.Popen[bytes]:
        return self.spawn("beat", *self._celery, "beat")

    def start_web(self) -> subprocess.Popen[bytes]:
        """Serve as production does."""
        port = free_port()
        options = (f"--bind=127.0.0.1:{port}", "--threads=4")
        return self._serve(port, "-m", "gunicorn", "config.wsgi", *options)

    def start(self, *options: str) -> subprocess.Popen[bytes]:
        """Serve as `make run` does."""
        port = free_port()
        return self._serve(port, "manage.py", "start", f"--port={port}", *options)

    def _serve(self, port: int, *arguments: str) -> subprocess.Popen[bytes]:
        web = self.spawn("web", sys.executable, *arguments)
        wait_for_port(port)
        self.url = f"http://127.0.0.1:{port}"
        return web

    @property
    def _celery(self) -> tuple[str, ...]:
        return (sys.executable, "-m", "celery", f"--app={self.celery_app}")
