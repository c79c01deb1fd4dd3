import re
import shutil
import subprocess
import sys

import pytest
import requests

from benchmarks.install import ROOT, free_port, wait_for_port
from newsfold.kernels.machine_code import FOLDERS
from newsfold.warming import warm_up


@pytest.mark.services
@pytest.mark.wheel
def test_a_wheel_runs_the_demo_in_a_fresh_environment(local, tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, ROOT], check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    [wheel] = tmp_path.glob("*.whl")
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "venv/bin/python"]
    subprocess.run([*pip, "install", "-q", "--no-compile", wheel], check=True)

    # Compiling the same kernels again would take longer than all the rest.
    warm_up()
    local.env["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    (cache := tmp_path / "cache/newsfold").mkdir(parents=True)
    for kept in (file for folder in FOLDERS for file in folder.glob("*.bin")):
        shutil.copy(kept, cache)

    port = free_port()
    local.env["NEWSFOLD_PUBLIC"] = "true"
    local.spawn(
        "web", tmp_path / "venv/bin/newsfold", "start", "--demo", f"--port={port}", cwd=tmp_path
    )
    wait_for_port(port)

    def get(path):
        response = requests.get(f"http://127.0.0.1:{port}{path}", timeout=30)
        response.raise_for_status()
        return response.text

    pages = get("/") + get(re.findall(r"/events/\d+/", get("/"))[0]) + get("/admin/login/")
    files = set(re.findall(r'"(/static/[^"]+)"', pages))
    assert any("plotly" in path for path in files)
    assert all(map(get, files))
