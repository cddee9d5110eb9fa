"""Our compact tool files against the tools' own full tables."""

import json

import pytest

from support import OUTSIDE
from topocat.core.shapes import axes_of

pytestmark = pytest.mark.skipif(not OUTSIDE.is_dir(), reason="the tools' full tables are absent")


def table(tool):
    return json.loads((OUTSIDE / "tools" / f"{tool}.json").read_text())


@pytest.mark.parametrize("tool", ["maxtext", "axlearn", "kinetic", "skypilot-gke"])
def test_names_and_shapes(catalog, tool):
    rows = {name: row for name, row in table(tool)["names"].items() if name.count("-") < 3}
    theirs = {f"{row['family']}-{name.split('-')[-1]}": row for name, row in rows.items()}
    ours = {name.name: name.resolves[tool] for name in catalog.names if tool in name.resolves}
    known = {name.name for name in catalog.names}
    assert ours == {name: row["shape"] for name, row in theirs.items() if name in known}
    ids = {f"{row['family']}-{row['shape']}" for row in rows.values()} - {"v3-32x64"}
    assert {t.id for t in catalog.topologies if tool in t.accepted_by} == ids
    for name, row in theirs.items():
        view = catalog.family(row["family"]).tools[tool]
        assert f"{view.prefix}-{name.split('-')[-1]}" in rows
        if row["shape"] == "2x4":
            assert view.vms((2, 4)) == row["hosts"]


def test_rays_shapes(catalog):
    for family, shapes in table("ray")["valid_shapes"].items():
        assert catalog.family(family).tools["ray"].own_shapes() == sorted(map(axes_of, shapes))


def test_diff_finds_the_six_names_that_xpk_moved(run):
    before, at, after = (OUTSIDE / f"xpk-{w}.json" for w in ("before-834", "at-834", "after-838"))
    result = run("diff", before, at, "--format", "json")
    moved = [
        (m["name"], m["old_bisection_links"], m["new_bisection_links"])
        for m in result.json["retargeted"]
    ]
    assert result.status == 1
    assert moved == [
        *(("v4-256", 32, 32), ("v4-512", 64, 32), ("v4-1024", 128, 32)),
        *(("v4-1536", 128, 32), ("v4-2048", 128, 32), ("v4-4096", 256, 32)),
    ]
    assert run("diff", before, after).status == 0
