import shlex

import pytest
import yaml

import topocat
from support import HOSTILE
from topocat.check.readers.formats import format_by_name
from topocat.check.rules.judge import Judge
from topocat.check.text import Text
from topocat.outputs.snippets import TOOLS, snippet

SUFFIXES = {"sh": ".sh", "yaml": ".yaml", "hcl": ".tf", "python": ".py"}


@pytest.mark.parametrize(
    ("topology", "tool", "expected"),
    [
        ("v5p-512", "xpk", "--tpu-type=v5p-4x8x8"),
        ("v5e-16", "xpk", "--tpu-type=v5litepod-4x4"),
        ("v5e-16", "gcloud", "--accelerator-type=v5litepod-16"),
        ("v4-4x4x16", "queued-resource", "--type=v4 --topology=4x4x16"),
        ("v6e-32", "gke", "--machine-type=ct6e-standard-4t --num-nodes=8"),
        ("tpu7x-128", "gke", "--accelerator-topology=4x4x4"),
        ("v5p-32", "terraform", "initial_node_count = 4"),
        ("v2-32", "terraform", 'accelerator_type = "v2-32"'),
        ("tpu7x-4x4x8", "slurm", "--layout=tpu7x=4x4x8"),
        ("v6e-8", "slurm", "2 nodes of 4 chips"),
        ("tpu7x-8", "ray", 'accelerator_version="v7x"'),
        ("v5litepod-16", "maxtext", "compile_topology=v5e-16"),
        ("v6e-8", "jax", "chips_per_host_bounds=(2, 4, 1)"),
        ("h100-mega-80gb-8", "xpk", "--device-type=h100-mega-80gb-8 --num-nodes=1"),
        ("h100-mega-80gb-16", "xpk", "--device-type=h100-mega-80gb-8 --num-nodes=2"),
        ("v6e 2 VMs", "gke", "--machine-type=ct6e-standard-4t --num-nodes=2"),
        ("gb300-72", "gke", "hugepages"),
        ("gb200-2x18x4", "gke", "--num-nodes=18"),
    ],
)
def test_requests(run, topology, tool, expected):
    assert expected in run("snippet", topology, "--for", tool).out


@pytest.mark.parametrize(
    ("topology", "tool", "reason"),
    [
        ("tpu7x-8", "gcloud", "does not serve"),
        ("v5p-4x4x16", "maxtext", "its one shape of this size is 4x8x8"),
        ("v5e-1x1", "xpk", "not in the list"),
        ("v5p-4x4x28", "ray", "at most 16x16x24"),
        ("v6e-8-1", "xpk", "as 2 VMs"),
        ("gb200-2x9x4", "xpk", "several domains"),
        ("tpu7-8", "jax", "libtpu does not know"),
        ("v2-8", "jobset", "no machine type"),
        ("h100-1x1x8", "slurm", "TPUs only"),
    ],
)
def test_a_reason_in_place_of_a_request(run, topology, tool, reason):
    status, out, err = run("snippet", topology, "--for", tool)
    assert (status, out, reason in err) == (1, "", True)


@pytest.mark.parametrize(
    ("machine", "vms", "chips"), [("ct6e-standard-8t", 1, 8), ("ct6e-standard-4t", 2, 4)]
)
def test_jobset_in_each_layout(run, machine, vms, chips):
    jobset = yaml.safe_load(
        run("snippet", "v6e-8", "--for", "jobset", "--machine-type", machine).out
    )
    job = jobset["spec"]["replicatedJobs"][0]["template"]["spec"]
    assert (job["parallelism"], job["completions"]) == (vms, vms)
    assert job["template"]["spec"]["containers"][0]["resources"]["limits"] == {
        "google.com/tpu": chips
    }


@pytest.mark.parametrize("tool", TOOLS)
def test_every_snippet_passes_check(catalog, tool):
    judge, written = Judge(catalog, "tensorcores"), 0
    for topology in (*catalog.topologies, *catalog.gpu_topologies):
        for layout in topology.layouts:
            request = snippet(catalog, topology, tool, layout)
            if request.code:
                written += 1
                found = format_by_name("a" + SUFFIXES[request.language]).read(Text(request.code))
                verdicts = [verdict for item in found for verdict in judge.judge(item)]
                assert not [verdict for verdict in verdicts if hasattr(verdict, "rule")], (
                    request.code
                )
    assert written > 100
    assert judge.checked > 100 or tool == "ray"


@pytest.mark.parametrize(
    ("query", "warning"), [("2xv5p-64", "one slice"), ("v4-4x4x8_twisted", "untwisted")]
)
def test_what_a_request_leaves_out(run, query, warning):
    assert warning in run("snippet", query, "--for", "xpk").err


def test_a_type_stays_one_shell_word(cluster_file):
    catalog = topocat.load(slurm=cluster_file)
    code = snippet(catalog, catalog.topology(f"{HOSTILE}-2x4"), "slurm").code
    assert shlex.split(code, comments=True) == ["sbatch", f"--layout={HOSTILE}=2x4", "train.sbatch"]
