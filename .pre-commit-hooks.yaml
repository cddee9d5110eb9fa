- id: topocat
  name: topocat
  description: Catches wrong TPU names, shapes and counts in docs, scripts and manifests.
  entry: topocat check
  language: python
  types: [text]
  files: (?i)\.(md|markdown|mdx|sh|bash|zsh|sbatch|slurm|ya?ml|tf|tfvars|tofu|py|ipynb)$
  require_serial: true
