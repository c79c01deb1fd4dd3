"""Kernels give the same compiled or not, and their machine code is kept safely."""

import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from newsfold.clustering.c3m import C3M
from newsfold.fitting.stories import linear_network
from newsfold.kernels import UNCOMPILED_ARTICLES, OuterKernel, insisting, kernel, machine_code
from newsfold.stories.linker import StoryLinker
from newsfold.testing import check_restarts
from newsfold.text.features import Features
from tests.clustering.streams import method_of, mixed_stream

FACTOR = 3


@kernel
def scaled(value):
    return FACTOR * value


@OuterKernel
def total(count, values):
    found = 0
    for value in values[:count]:
        found += scaled(value)
    return found


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The first folder cannot be made, as where Newsfold was installed by another account."""
    (tmp_path / "file").touch()
    monkeypatch.setattr(machine_code, "FOLDERS", (tmp_path / "file/cache", tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_kernel_compiles_only_for_a_large_job_and_then_serves_later_processes(
    folder, monkeypatch
):
    values, first = np.arange(UNCOMPILED_ARTICLES), OuterKernel(total.function)
    assert first(len(values), values) == 3 * values.sum()
    assert not folder.exists()
    assert first(4, values) == 18
    [kept] = folder.iterdir()

    def is_loaded():
        return machine_code.MachineCode.from_disk(total.function, (4, values)) is not None

    assert is_loaded()
    for other in (values.astype(np.int32), values[::2]):
        with pytest.raises(TypeError, match="other types"):
            first(4, other)
    with monkeypatch.context() as edited:
        edited.setitem(globals(), "FACTOR", 4)
        assert not is_loaded()
    kept.write_bytes(kept.read_bytes()[:-1])
    assert not is_loaded()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"publisher_rule": "strict", "weighting": "binary", "threshold": 0},
        {"publisher_rule": "off", "encoder": "default", "window_days": 0.5},
    ],
)
def test_compiling_changes_no_bit_of_a_verdict_or_a_link(options, tight_arrays):
    documents, chance = mixed_stream(1), random.Random(0)
    for each in chance.sample(documents, 8):
        each.features = Features(each.features.language, b"")
    for each in chance.sample(documents, 8):
        each.time -= 10**11

    def outcome():
        method, linker = method_of(**options), StoryLinker(linear_network({"words_broad": 12}, -2))
        batches = [documents[start : start + 40] for start in range(0, len(documents), 40)]
        decided = [list(zip(each, method.decide_all(each), strict=True)) for each in batches]
        return decided, [linker.link(each) for each in decided]

    with insisting(compiled=False):
        plain = outcome()
    with insisting(compiled=True):
        assert outcome() == plain
    assert any(any(links) for links in plain[1])


def test_long_articles_stay_within_their_arrays(tight_arrays):
    """Only uncompiled kernels would notice if they did not."""
    analyser, chance = method_of().analyser(), random.Random(0)
    words = ["".join(chance.choices("abdefgklmnoprstu", k=9)).title() for _ in range(700)]
    texts = [" ".join(chance.sample(words, 350)) for _ in range(4)]
    pairs = zip(mixed_stream(0), texts * 2, strict=False)
    documents = [
        replace(each, time=0, features=analyser.analyse(text, text)) for each, text in pairs
    ]
    with insisting(compiled=False):
        method, linker = method_of(), StoryLinker()
        verdicts = [method.decide(each) for each in documents]
        linker.link(list(zip(documents, verdicts, strict=True)))
    assert [each.event for each in verdicts[4:]] == [each.event for each in verdicts[:4]]


def test_restarts_stay_within_their_arrays(tight_arrays, monkeypatch):
    monkeypatch.setattr("newsfold.testing.RESTART_SEEDS", [0])
    monkeypatch.setattr("newsfold.testing.random_stream", lambda seed: mixed_stream(seed)[:50])
    with insisting(compiled=False):
        check_restarts(C3M, encoder="default")


def test_warming_up_readies_every_kernel_without_loading_numba():
    script = """
import gc, sys
from newsfold.kernels import OuterKernel
from newsfold.warming import warm_up
warm_up()
print(*(each._code is not None for each in gc.get_objects() if isinstance(each, OuterKernel)))
assert "numba" not in sys.modules
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert set(done.stdout.split()) == {"True"}


def test_a_hundred_long_articles_compile_nothing_on_a_fresh_install():
    script = """
import random, newsfold
from newsfold.kernels import machine_code
machine_code.FOLDERS, machine_code.MachineCode.compile = (), None
words = ["".join(random.Random(n).choices("abdefgklmnoprstu", k=9)) for n in range(5000)]
rows = [{"text": " ".join(random.Random(n).sample(words, 1000))} for n in range(100)]
print(len(newsfold.cluster(rows, language="en").events))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout == "100\n"
