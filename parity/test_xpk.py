import argparse
import random
import shlex

from xpk.core import system_characteristics
from xpk.parser.core import set_parser

from topocat.outputs.snippets import snippet

TABLE = system_characteristics.UserFacingNameToSystemCharacteristics
# XPK's label for an NVLink domain stands on a one-VM entry. We keep the VM, as 1x1x4.
DOMAIN_ON_ONE_VM = {"gb200-4": "1x72", "gb200-4-nolssd": "1x72"}


def entries(kind):
    return {key: entry for key, entry in TABLE.items() if entry.accelerator_type.name == kind}


def layout_of(entry):
    return entry.gce_machine_type, entry.vms_per_slice, entry.chips_per_vm, entry.gke_accelerator


def ours(layout):
    return layout.machine_type, layout.vms, layout.chips_per_vm, layout.gke_label


def test_every_tpu_key_and_no_more(catalog):
    predicted = {}
    for family in catalog.tpu_families:
        prefix = family.tools["xpk"].prefix
        accepted = [t for t in family.topologies if "xpk" in t.accepted_by]
        predicted |= {f"{prefix}-{t.shape}": t for t in accepted}
        for name in family.names:
            if shape := name.resolves.get("xpk"):
                predicted[f"{prefix}-{name.name.split('-')[-1]}"] = catalog.topology(
                    f"{family.id}-{shape}"
                )
    theirs = entries("TPU")
    assert predicted.keys() == theirs.keys()
    for key, topology in predicted.items():
        layout = snippet(catalog, topology, "xpk").layout
        assert (topology.shape, ours(layout)) == (theirs[key].topology, layout_of(theirs[key])), key
        needs_policy = catalog.family(topology.family).spec.vms.workload_policy and layout.vms > 1
        assert needs_policy == theirs[key].requires_workload_policy, key


def test_every_gpu_key_and_no_more(catalog):
    assert catalog.tools["xpk"].gpu_types.keys() == entries("GPU").keys()
    for key, entry in entries("GPU").items():
        topology, machine = catalog.topology(key), catalog.resolve(key).machine_type
        (layout,) = (layout for layout in topology.layouts if layout.machine_type == machine)
        assert ours(layout) == layout_of(entry), key
        assert entry.topology == DOMAIN_ON_ONE_VM.get(key, "N/A")


def test_snippets_pass_xpks_own_parser(catalog):
    parser = argparse.ArgumentParser()
    set_parser(parser=parser)
    chance = random.Random(1)
    for family in catalog.families:
        requests = [(t, snippet(catalog, t, "xpk").code) for t in family.topologies]
        requests = [request for request in requests if request[1]]
        for topology, code in chance.sample(requests, min(12, len(requests))):
            filled = code.replace("\\\n", "").replace("$CLUSTER", "a").replace("$WORKLOAD", "b")
            arguments = parser.parse_args(shlex.split(filled, comments=True)[1:])
            entry = TABLE[arguments.tpu_type or arguments.device_type]
            vms = entry.vms_per_slice * (arguments.num_nodes if family.kind == "gpu" else 1)
            assert vms * entry.chips_per_vm == topology.chips
            assert family.kind == "gpu" or entry.topology == topology.shape
