"""Finds the family or families that a query is about, and has them answer it.

`site_src/assets/resolve.js` mirrors this module and `answers`;
`tests/reference/queries.yaml` tests both.
"""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from topocat import limits
from topocat.core.answers import (
    MESSAGES,
    Resolution,
    fail,
    judge_shape,
    merge,
    refuse,
    whole_family,
    within,
)
from topocat.core.gpu import GpuFamily
from topocat.core.query import PATTERNS, Query, normalize, parse_amount, parse_query
from topocat.core.shapes import axes_of, parse_shape
from topocat.core.spellings import AnyFamily, Spelling, spellings_of
from topocat.core.tpu import TpuFamily


class Resolver:
    def __init__(self, families: Sequence[AnyFamily], *, is_cluster: bool) -> None:
        self._families = {family.id: family for family in families}
        self._is_cluster = is_cluster
        self.spellings = {text: s for f in families for text, s in spellings_of(f).items()}

    def resolve(self, text: str) -> Resolution:
        if len(text) > limits.QUERY_CHARACTERS:
            return fail("malformed", MESSAGES["too-long"].format(limit=limits.QUERY_CHARACTERS))
        is_layout = (
            self._is_cluster and "=" in text and text.rpartition("-")[0] not in self._families
        )
        return replace(self._layout(text) if is_layout else self._lenient(text), query=text)

    def _layout(self, text: str) -> Resolution:
        """Slurm's verdict on `--layout=TYPE=SHAPE`, which forgives nothing."""
        type_name, _, shape_text = text.removeprefix("--layout=").rpartition("=")
        family, shape = self._families.get(type_name), parse_shape(shape_text)
        if family and shape:
            return judge_shape(Spelling(family), shape, Query())
        meant = self._lenient(re.sub(r"(?<=[=xX])0+(?=[1-9])", "", text))
        refused = refuse(family, "malformed") if family else self._unknown("unknown-type")
        return replace(refused, suggestions=meant.topologies[:3] or meant.suggestions)

    def _lenient(self, text: str) -> Resolution:
        family_id, _, amount = text.rpartition("-")
        if family := self._families.get(family_id):
            # An exact id comes first, as a cluster's types may be any text.
            exact = parse_amount(amount, Query())
            if exact.shape or (exact.number and normalize(text) not in self.spellings):
                return within(Spelling(family), exact)
        normalized = normalize(text)
        if pci := re.match(PATTERNS["pci"], normalized):
            return self._by_pci_id(f"0x{pci[1]}", f"0x{pci[2]:0>4}")
        query = parse_query(normalized, self.spellings)
        if query.spelling is None:
            return self._across_families(query)
        spelling = self.spellings[query.spelling]
        if spelling.kind == "family" and re.search(PATTERNS["label"], text.lower()):
            labels = " and ".join(spelling.family.gke_labels) or "none"
            return refuse(spelling.family, "unknown-label", labels=labels)
        return within(spelling, query)

    def _by_pci_id(self, vendor: str, device: str) -> Resolution:
        found = [
            family
            for family in self._families.values()
            if isinstance(family, TpuFamily)
            and (pci := family.spec.pci)
            and (pci.vendor.lower(), pci.device.lower()) == (vendor, device)
        ]
        if not found:
            return fail("unknown-pci-id")
        return merge([whole_family(Spelling(family)) for family in found])

    def _across_families(self, query: Query) -> Resolution:
        if not query.shape and not query.number:
            return self._unknown("unknown-family")
        query = query._replace(unit=query.unit or "chips")
        answers = [within(Spelling(family), query) for family in self._families.values()]
        if listed := [answer for answer in answers if answer.valid and self._is_listed(answer)]:
            return merge(listed)
        tpus = (a for a in answers if self._families[a.families[0]].kind == "tpu")
        near = [a.suggestions[0] for a in tpus if a.suggestions and a.reason != "dimensions"]
        return replace(fail("no-match"), suggestions=tuple(near))

    def _is_listed(self, answer: Resolution) -> bool:
        """Without a family, `4x4x8` is no reason to offer GPU shapes past the listing."""
        family = self._families[answer.families[0]]
        shape = axes_of(answer.topologies[0].rpartition("-")[2])
        return not isinstance(family, GpuFamily) or family.is_listed(shape)

    def _unknown(self, reason: str) -> Resolution:
        return fail(reason, MESSAGES[reason].format(families=", ".join(self._families)))
