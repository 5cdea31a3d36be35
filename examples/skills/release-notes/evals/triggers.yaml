skill: release-notes
test_cases:
  - id: explicit-1
    type: explicit
    prompt: "$release-notes for v2.0.0"
    expected: trigger
  - id: implicit-1
    type: implicit
    prompt: "Draft release notes for version 3.2"
    expected: trigger
  - id: implicit-2
    type: implicit
    prompt: "update the changelog with everything since the last tag"
    expected: trigger
  - id: implicit-3
    type: implicit
    prompt: "Which breaking changes should we announce in this release?"
    expected: trigger
  - id: contextual-1
    type: contextual
    prompt: "We ship on Thursday with about forty merged pull requests, and support wants a list of what changed for customers."
    expected: trigger
  - id: contextual-2
    type: contextual
    prompt: "App store review needs a What's New blurb for the new version; the commits are all on main"
    expected: trigger
  - id: negative-1
    type: negative
    prompt: "Write a commit message for my staged changes"
    expected: no_trigger
  - id: negative-2
    type: negative
    prompt: "Deploy the current build to staging"
    expected: no_trigger
  - id: negative-3
    type: negative
    prompt: "turn this call transcript into meeting notes"
    expected: no_trigger
  - id: negative-4
    type: negative
    prompt: "The checkout test fails intermittently in CI but passes on a rerun"
    expected: no_trigger
    route_to: flaky-test-triage
