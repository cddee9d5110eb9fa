"""The real tools, on a CPU. libtpu calls a cloud metadata server unless told not to."""

import os

import pytest

import topocat

os.environ.update(
    TPU_SKIP_MDS_QUERY="1",
    JAX_PLATFORMS="cpu",
    JAX_SKIP_CUDA_CONSTRAINTS_CHECK="1",
    TPU_WORKER_HOSTNAMES="localhost",
    TPU_ACCELERATOR_TYPE="v5p-8",
)


@pytest.fixture(scope="session")
def catalog():
    return topocat.load()
