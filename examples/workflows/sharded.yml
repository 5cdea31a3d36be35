# A live run on Claude Code, split over four jobs and judged as one. It costs money.
# Copy it to .github/workflows/, and put skillcue's repository and a tag or commit in `uses`.
name: Skills, live

on:
  pull_request:
    paths: ["skills/**"]
  # The trials that main stores are the baseline of later pull requests.
  push:
    branches: [main]
    paths: ["skills/**"]

permissions:
  contents: read

jobs:
  shard:
    # A fork's pull request gets no secrets.
    if: ${{ !github.event.pull_request.head.repo.fork }}
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      # Pinned, as trials are stored for one version of the agent.
      - run: npm install --global @anthropic-ai/claude-code@2.1.328
      - id: skillcue
        uses: OWNER/skillcue@REF
        with:
          path: skills
          runtime: claude
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
          args: --trials auto --max-runs 300
          # Or a subscription's: oauth-token: ${{ secrets.CLAUDE_CODE_OAUTH_TOKEN }}
          api-key: ${{ secrets.ANTHROPIC_API_KEY }}
      - if: ${{ !cancelled() && steps.skillcue.outputs.results != '' }}
        uses: actions/upload-artifact@v7
        with:
          name: skillcue-shard-${{ matrix.shard }}
          path: ${{ steps.skillcue.outputs.results }}
          overwrite: true

  report:
    needs: shard
    # A shard that failed must fail this job too, and not skip it.
    if: ${{ !cancelled() && needs.shard.result != 'skipped' }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      # For the gates in skillcue.toml, if there are any.
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          pattern: skillcue-shard-*
          path: ${{ runner.temp }}/shards
      - id: skillcue
        uses: OWNER/skillcue@REF
        with:
          merge: ${{ runner.temp }}/shards
          args: --min-recall 0.8 --max-false-positive 0.1
      - if: ${{ !cancelled() && steps.skillcue.outputs.results != '' }}
        uses: actions/upload-artifact@v7
        with:
          name: skillcue-report
          path: ${{ steps.skillcue.outputs.results }}
          overwrite: true
