id: slurm
title: Slurm
version: "26.11"
url: https://slurm.schedmd.com/tpu.yaml.html
summary: Takes a type and an exact shape, and judges it by the fabric in the cluster's tpu.yaml. It has no names.
follows_fabric: true
