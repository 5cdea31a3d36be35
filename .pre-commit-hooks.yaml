# Both test the whole roster on every commit: a skill's rivals, and a file that was deleted, are
# never among the files that pre-commit would pass.
- id: skillcue
  name: skillcue
  description: Check skills and predict their trigger cases, offline. Builds skillcue with Rust.
  language: rust
  entry: skillcue test
  args: [--skip-tests]
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: skillcue-system
  name: skillcue
  description: Check skills and predict their trigger cases, offline. Uses the skillcue on PATH.
  language: system
  entry: skillcue test
  args: [--skip-tests]
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
