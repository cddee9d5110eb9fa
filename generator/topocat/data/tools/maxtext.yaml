id: maxtext
title: MaxText
version: e591f30 (2026-08-22)
url: https://github.com/AI-Hypercomputer/maxtext/blob/e591f30cbbf217ed67ef71263ec0538239f9c3b8/src/maxtext/utils/accelerator_to_spec_map.py
summary: Compiles ahead of time for a name, which has one fixed shape. It takes no shapes.

families:
  v4:
    prefix: v4
    named: &small [2x2x1, 2x2x2, 2x2x4, 2x4x4]
    named_cubes: 1-4 8 12 16 32
  v5e:
    prefix: v5e
    named: &flat [1x1, 2x2, 2x4, 4x4, 4x8, 8x8, 8x16, 16x16]
    vms: {2x4: 2}
  v5p:
    prefix: v5p
    named: *small
    named_cubes: 1-66 68-70 72 74-78 80-82 84-88 90-96 108 140
  v6e:
    prefix: v6e
    named: *flat
    vms: {2x4: 2}
  tpu7x:
    prefix: tpu7x
    named: [1x1x1, 2x2x1, 2x2x2, 2x2x4, 2x4x4]
    named_cubes: 1-66 68-70 72 74-78 80-82 84-88 90-96 108 128 140 144
