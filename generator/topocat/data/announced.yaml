# Families with no published shapes. The site mentions them; the catalog enumerates nothing.
- {title: TPU 8t, network: 3D torus, hbm: 216 GB, pod_chips: 9600, source: [tpu8_blog]}
- {title: TPU 8i, network: Boardfly, hbm: 288 GB, pod_chips: 1152, source: [tpu8_blog]}
