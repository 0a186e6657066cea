- id: e2e-lint
  name: e2e lint
  description: Lints the changed plans, and those that a changed flow, plugin or requirements document affects.
  entry: e2e lint --affected
  language: python
  files: (?i)\.(ya?ml|md|markdown|py)$
  require_serial: true
