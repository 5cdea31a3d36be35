name: skillcue
description: Test whether Agent Skills load, fire when they should, and help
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
    description: More flags for `skillcue test`, quoted as in a POSIX shell. Nothing is expanded
    default: ""
  baseline:
    description: What to compare with. `target` is a pull request's target branch; or a git ref, or `none`
    default: target
  only-changed:
    description: Test only the skills that differ from the baseline, and those that compete with them
    default: "false"
  eval:
    description: The agent for outcome tests, such as `claude`. They cost money, and by default none runs
    default: ""
  eval-args:
    description: More flags for `skillcue eval`, quoted like `args`
    default: ""
  max-cost:
    description: The most that this step may spend in all, in US dollars
    default: ""
  comment:
    description: Whether to keep one comment on the pull request up to date with what changed
    default: "true"
  comment-name:
    description: A name for the comment. By default each use of the action has a comment of its own
    default: ""
  github-token:
    description: The token that posts the comment. It needs write access to pull requests
    default: ${{ github.token }}
  api-key:
    description: The API key for `claude`, `codex` or `gemini`
    default: ""
  oauth-token:
    description: A Claude subscription's token from `claude setup-token`, in place of a key
    default: ""
  shard:
    description: Run part K/N of the cases, and leave the verdict to a job with `merge`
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
  cost:
    description: What was spent, in US dollars. Empty if a model has no known price
    value: ${{ steps.run.outputs.cost }}
  comment-url:
    description: The address of the comment, if one was posted or updated
    value: ${{ steps.comment.outputs.url }}

runs:
  using: composite
  steps:
    - name: Plan
      id: plan
      shell: bash
      run: exec python3 -B "$GITHUB_ACTION_PATH/action/main.py" plan
      env:
        SKILLCUE_INPUTS: ${{ toJSON(inputs) }}
        SKILLCUE_MATRIX: ${{ toJSON(matrix) }}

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

    # The skills' code can read the variables of the processes above it, so no token is given here.
    - name: Test
      id: run
      shell: bash
      run: exec python3 -B "$GITHUB_ACTION_PATH/action/main.py" run
      env:
        SKILLCUE_INPUTS: ${{ steps.plan.outputs.inputs }}
        SKILLCUE_API_KEY: ${{ inputs.api-key }}
        SKILLCUE_OAUTH_TOKEN: ${{ inputs.oauth-token }}

    # A run that failed or was cancelled has been paid for too.
    - name: Save the trial store
      if: always() && steps.plan.outputs.store-key != ''
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.plan.outputs.store-dir }}
        key: ${{ steps.plan.outputs.store-key }}

    - name: Comment
      id: comment
      if: ${{ !cancelled() && steps.plan.outputs.comment-key != '' && steps.run.outputs.comment != '' }}
      shell: bash
      run: exec python3 -B "$GITHUB_ACTION_PATH/action/main.py" comment
      env:
        SKILLCUE_TOKEN: ${{ inputs.github-token }}
        SKILLCUE_COMMENT: ${{ steps.run.outputs.comment }}
        SKILLCUE_COMMENT_KEY: ${{ steps.plan.outputs.comment-key }}
        SKILLCUE_COMMENT_NAME: ${{ steps.plan.outputs.comment-name }}
        SKILLCUE_HAS_NEWS: ${{ steps.run.outputs.has-news }}
        SKILLCUE_EXIT_CODE: ${{ steps.run.outputs.exit-code }}
