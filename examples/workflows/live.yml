# Measures on Claude Code whether the skills fire, and whether a changed one helps. It costs money.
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
  pull-requests: write

jobs:
  test:
    # A fork's pull request gets no secrets.
    if: ${{ !github.event.pull_request.head.repo.fork }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          # This keeps the token from the skills' code. The history has the baseline.
          persist-credentials: false
          fetch-depth: 0
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      # Pinned, as trials are stored for one version of the agent.
      - run: npm install --global @anthropic-ai/claude-code@2.1.328
      - name: Set up the sandbox for outcome tests
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap socat
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - uses: OWNER/skillcue@REF
        with:
          path: skills
          runtime: claude
          args: --trials auto
          eval: ${{ github.event_name == 'pull_request' && 'claude' || '' }}
          max-cost: 5
          api-key: ${{ secrets.ANTHROPIC_API_KEY }}
