id: l4
kind: gpu
title: NVIDIA L4

gpu:
  source: [gpus, jax_gpu, l4_device_query, ada_guide]
  device_name: NVIDIA L4
  architecture: Ada Lovelace
  compute_capability: "8.9"
  core_count: 58
  shared_memory_bytes: 101376
  memory_bytes: 23583784960
  memory_gb: 24
  memory_kind: GDDR6
  memory_bandwidth: 300 GB/s
  bf16_tflops: 121
  fp8_tflops: 121
  int8_tops: 242.5
  fp4_tflops: null

domain:
  source: [gpus, xpk]
  hosts: 1
  nvlink_bandwidth: null

listed_partitions: 16

vms:
  source: [gpus, xpk]
  machines:
    - {type: g2-standard-4, chips: 1, gke_label: nvidia-l4}
    - {type: g2-standard-8, chips: 1, gke_label: nvidia-l4}
    - {type: g2-standard-12, chips: 1, gke_label: nvidia-l4}
    - {type: g2-standard-16, chips: 1, gke_label: nvidia-l4}
    - {type: g2-standard-24, chips: 2, gke_label: nvidia-l4}
    - {type: g2-standard-32, chips: 1, gke_label: nvidia-l4}
    - {type: g2-standard-48, chips: 4, gke_label: nvidia-l4}
    - {type: g2-standard-96, chips: 8, gke_label: nvidia-l4}

notes:
  - The L4 has no NVLink, so each host counts as a partition of its own.
