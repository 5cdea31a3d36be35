# Checks and predictions on every pull request. It needs no key, and costs nothing.
# Copy it to .github/workflows/, and put skillcue's repository and a tag or commit in `uses`.
name: Skills

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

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
