name: skillcue
description: Test whether Agent Skills are sound and fire when they should
branding:
  icon: crosshair
  color: blue

inputs:
  path:
    description: The skills to test, one path a line
    default: "."
  runtime:
    description: What answers the trigger cases. All but `offline` cost money
    default: offline
  args:
    description: More flags for skillcue, quoted as in a POSIX shell. Nothing is expanded
    default: ""
  baseline:
    description: What to compare with. `target` is a pull request's target branch; or a git ref, or `none`
    default: target
  only-changed:
    description: Test only the skills that differ from the baseline, and the rivals that they could affect
    default: "false"
  api-key:
    description: The API key for the runtime `claude`, `codex` or `gemini`
    default: ""
  oauth-token:
    description: A Claude subscription's token from `claude setup-token`, in place of a key
    default: ""
  shard:
    description: Run part K/N of the trigger cases, and leave the verdict to a job with `merge`
    default: ""
  merge:
    description: Run nothing, and judge the shards' results that were downloaded to this folder
    default: ""
  program:
    description: An installed skillcue to use. By default it is built from this action's source, and cached
    default: ""

outputs:
  exit-code:
    description: 0 passed, 1 failed, 2 bad input or usage, 3 could not measure
    value: ${{ steps.run.outputs.exit-code }}
  results:
    description: The folder with report.json, .html, .md, .xml and .sarif, or with a shard's results
    value: ${{ steps.run.outputs.results }}

runs:
  using: composite
  steps:
    - name: Plan
      id: plan
      shell: bash
      run: exec python3 -B "$GITHUB_ACTION_PATH/action/main.py" plan
      env:
        SKILLCUE_INPUTS: ${{ toJSON(inputs) }}

    - name: Restore skillcue
      id: program
      if: steps.plan.outputs.program-key != ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.plan.outputs.program-dir }}
        key: ${{ steps.plan.outputs.program-key }}

    - name: Build skillcue
      if: steps.plan.outputs.program-key != '' && steps.program.outputs.cache-hit != 'true'
      shell: bash
      run: exec python3 -B "$GITHUB_ACTION_PATH/action/main.py" build

    # Saved here, as a cache's own last step is skipped when the tests fail.
    - name: Save skillcue
      if: steps.plan.outputs.program-key != '' && steps.program.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.plan.outputs.program-dir }}
        key: ${{ steps.plan.outputs.program-key }}

    - name: Restore the trial store
      if: steps.plan.outputs.store-key != ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.plan.outputs.store-dir }}
        key: ${{ steps.plan.outputs.store-key }}
        restore-keys: ${{ steps.plan.outputs.store-fallbacks }}

    - name: Test
      id: run
      shell: bash
      run: exec python3 -B "$GITHUB_ACTION_PATH/action/main.py" run
      env:
        SKILLCUE_INPUTS: ${{ toJSON(inputs) }}

    # A run that failed or was cancelled has been paid for too.
    - name: Save the trial store
      if: always() && steps.plan.outputs.store-key != ''
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.plan.outputs.store-dir }}
        key: ${{ steps.plan.outputs.store-key }}
