import os
import shutil
import subprocess
import sys

import pytest

import topocat
from support import ROOT
from topocat.outputs.export import catalog_json


def test_an_edit_of_the_same_size_and_time_changes_the_next_answer(tmp_path):
    shutil.copytree(ROOT / "generator/topocat", tmp_path / "topocat")
    family = tmp_path / "topocat/data/families/v5p.yaml"
    command, stamp = [sys.executable, "-m", "topocat", "resolve", "v5p-2x2x1"], family.stat()
    for _ in range(2):
        assert b"380 GiB" in subprocess.check_output(command, cwd=tmp_path)
    family.write_text(family.read_text().replace("hbm: 95", "hbm: 96"))
    os.utime(family, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert b"384 GiB" in subprocess.check_output(command, cwd=tmp_path)


@pytest.mark.parametrize("damage", [lambda data: data, lambda data: data[:999], lambda data: b""])
def test_a_warm_or_damaged_cache_gives_the_same_catalog(monkeypatch, tmp_path, damage):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    cold = catalog_json(topocat.load())
    (entry,) = tmp_path.glob("topocat/*")
    entry.write_bytes(damage(entry.read_bytes()))
    assert catalog_json(topocat.load()) == cold


def test_an_unusable_cache_folder(monkeypatch, write):
    monkeypatch.setenv("XDG_CACHE_HOME", str(write("a-file", "")))
    assert topocat.load().name("v5p-512").default == "4x8x8"
