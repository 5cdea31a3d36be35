# The offline tests on every pull request, with a comment on what changed. It needs no key.
# Copy it to .github/workflows/, and put skillcue's repository and a tag or commit in `uses`.
name: Skills

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - id: skillcue
        uses: OWNER/skillcue@REF
      - if: ${{ !cancelled() && steps.skillcue.outputs.results != '' }}
        uses: actions/upload-artifact@v7
        with:
          name: skillcue-report
          path: ${{ steps.skillcue.outputs.results }}
