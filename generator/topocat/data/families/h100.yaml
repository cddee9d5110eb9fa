id: h100
kind: gpu
title: NVIDIA H100

gpu:
  source: [gpus, xla_h100]
  device_name: NVIDIA H100 80GB HBM3
  architecture: Hopper
  compute_capability: "9.0"
  core_count: 132
  shared_memory_bytes: 232448
  memory_bytes: 84942979072
  memory_gb: 80
  memory_kind: HBM3
  memory_bandwidth: 3350 GB/s
  bf16_tflops: 989.5
  fp8_tflops: 1979
  int8_tops: 1979
  fp4_tflops: null

domain:
  source: [gpus, xpk, gke_gpus]
  hosts: 1
  nvlink_bandwidth: 900 GB/s

listed_partitions: 16

vms:
  source: [gpus, xpk, gke_gpus]
  machines:
    - {type: a3-highgpu-1g, chips: 1, gke_label: nvidia-h100-80gb}
    - {type: a3-highgpu-2g, chips: 2, gke_label: nvidia-h100-80gb}
    - {type: a3-highgpu-4g, chips: 4, gke_label: nvidia-h100-80gb}
    - {type: a3-highgpu-8g, chips: 8, gke_label: nvidia-h100-80gb}
    - {type: a3-edgegpu-8g, chips: 8, gke_label: nvidia-h100-80gb}
    - {type: a3-megagpu-8g, chips: 8, gke_label: nvidia-h100-mega-80gb}

notes:
  - A3 High machines with fewer than 8 GPUs come as Spot or Flex-start VMs only.

conflicts:
  - topic: Machine type a3-edgegpu-8g-nolssd
    claims: {gke_gpus: appears in an example, gpus: absent}
