"""The built site, without a browser."""

import json
import re
import socket
import subprocess
import sys
import time
from html import unescape
from urllib.error import URLError
from urllib.parse import urljoin, urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest

from support import HOSTILE, ROOT


def pages_of(site):
    return {
        "/" + path.relative_to(site).as_posix(): path.read_text()
        for path in site.rglob("index.html")
    }


def words(html):
    return " ".join(
        unescape(re.sub("<[^>]+>", " ", html.partition("<article")[2].partition(">")[2])).split()
    )


@pytest.fixture(params=["site", "cluster_site"])
def any_site(request):
    return request.getfixturevalue(request.param)


def test_every_link_and_anchor(any_site):
    pages = pages_of(any_site)
    files = {"/" + path.relative_to(any_site).as_posix() for path in any_site.rglob("*")}
    anchors = {path: set(re.findall(r' id="([^"]*)"', html)) for path, html in pages.items()}
    export = json.loads((any_site / "api/v1/catalog.json").read_text())
    records = (
        record
        for key in ("families", "topologies", "names", "gpu_topologies", "gpu_names")
        for record in export[key]
    )
    links = {("/index.html", record["url"]) for record in records}
    for path, html in pages.items():
        assert not re.search(r'(?:src="|<link [^>]*href=")(?:https?:)?//', html), path
        links |= {
            (path, url)
            for url in re.findall(r'<\w[^<>]* (?:href|src|action)="([^"]*)"', html)
            if "://" not in url
        }
    assert len(links) > 10 * len(pages)
    for path, url in links:
        target = urlsplit(urljoin(f"http://host/sub{path}", unescape(url)))
        assert target.path.startswith("/sub/"), (path, url)
        file = re.sub("/$", "/index.html", target.path.removeprefix("/sub"))
        assert file in files, (path, url)
        assert not target.fragment or target.fragment in anchors[file], (path, url)


def test_a_colliding_name_opens_with_a_warning(site):
    text = words((site / "names/v5p-512/index.html").read_text())
    assert text.startswith("Catalog / TPU v5p v5p-512 Warning: v5p-512 has more than one meaning")
    assert "Bisection 32 links 1/2 of the default's" in text


def test_pages_that_share_a_frame_keep_their_own_titles(site):
    for path, title in (
        ("tpu/v5p/4x8x8", "v5p-4x8x8"),
        ("names/v6e-8", "v6e-8"),
        ("gpu/l4/1x1x2", "l4-1x1x2"),
    ):
        html = (site / path / "index.html").read_text()
        assert (f"<title>{title} - topocat" in html, html.count("<h1"), "topocat-slot" in html) == (
            True,
            1,
            False,
        )


def test_where_tools_disagree(site):
    text = words((site / "tools/index.html").read_text())
    for claim in (
        "count chips",
        "One VM or two",
        "Ray refuses",
        "XPK picks another shape for 81 names",
        "v4-8192 16x16x16 4x4x256 1/16",
    ):
        assert claim in text


def test_a_type_stays_text_in_pages_and_paths(cluster_site):
    pages = pages_of(cluster_site)
    assert HOSTILE in words(pages["/index.html"])
    assert not any("<script>alert" in html for html in pages.values())
    assert all(re.fullmatch("[a-z0-9/.-]+", path) for path in pages)
    assert len(list((cluster_site / "tpu").iterdir())) == 5


def test_the_site_fits_its_budget(site):
    assert sum(path.stat().st_blocks * 512 for path in site.rglob("*")) < 80_000_000


def test_plain_mkdocs_builds_the_same_site(site, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "mkdocs", "build", "--strict", "-q", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    assert pages_of(tmp_path) == pages_of(site)


def test_build_reads_its_input_once(cluster_file, tmp_path):
    command = [sys.executable, "-m", "topocat", "build", "--slurm", "-", "--out", tmp_path / "site"]
    subprocess.run(command, input=cluster_file.read_bytes(), check=True)
    assert (tmp_path / "site/names/tpu7x-512/index.html").is_file()


def test_serve(cluster_file):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        sys.executable,
        "-m",
        "topocat",
        "serve",
        "--port",
        str(port),
        "--slurm",
        cluster_file,
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            page = None
            while page is None and server.poll() is None:
                try:
                    page = (
                        build_opener(ProxyHandler({}))
                        .open(f"http://127.0.0.1:{port}/names/tpu7x-512/")
                        .read()
                    )
                except URLError:
                    time.sleep(0.1)
        finally:
            server.terminate()
    assert b"more than one meaning" in page
