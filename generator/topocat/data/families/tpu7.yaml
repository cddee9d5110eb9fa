id: tpu7
kind: tpu
title: TPU7

chip:
  source: [jax_info]
  tensorcores: 2
  jax_devices: 2
  megacore: false
  hbm: 206
  hbm_unit: GB
  hbm_bandwidth: 7400 GB/s
  bf16_tflops: 2310
  fp8_tflops: 4600

network:
  source: [xpk]
  cube: 4x4x4

vms:
  source: [xpk]
  machines:
    - {type: tpu7-standard-1t, chips: 1, gke_label: tpu7, shapes: [1x1x1]}
    - {type: tpu7-standard-4t, chips: 4, gke_label: tpu7}
  workload_policy: true

jax: {source: [jax_info, libtpu], prefix: null, device_kinds: [TPU7]}

notes:
  - This family appears in source code alone, and has no product page. Ironwood is tpu7x.
  - Its shapes are XPK's. Its chip figures are those that JAX shares between tpu7 and tpu7x.
