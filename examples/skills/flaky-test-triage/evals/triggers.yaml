skill: flaky-test-triage
test_cases:
  - id: explicit-1
    type: explicit
    prompt: "$flaky-test-triage test_checkout"
    expected: trigger
  - id: implicit-1
    type: implicit
    prompt: "The checkout test fails intermittently in CI but passes on a rerun"
    expected: trigger
  - id: implicit-2
    type: implicit
    prompt: "why is login.spec.ts so flaky?"
    expected: trigger
  - id: implicit-3
    type: implicit
    prompt: "This one passes alone and fails only when the whole suite runs in random order"
    expected: trigger
  - id: contextual-1
    type: contextual
    prompt: "Third red build this week with no code change. Everybody just hits retry now, and I'd like to know the real cause."
    expected: trigger
  - id: contextual-2
    type: contextual
    prompt: "Since we turned on parallel workers, about one run in ten times out in the websocket tests, never on my laptop."
    expected: trigger
  - id: negative-1
    type: negative
    prompt: "Write unit tests for the new pricing module"
    expected: no_trigger
  - id: negative-2
    type: negative
    prompt: "The build stops with a missing semicolon on line 40"
    expected: no_trigger
  - id: negative-3
    type: negative
    prompt: "my wifi drops every few minutes"
    expected: no_trigger
  - id: negative-4
    type: negative
    prompt: "Add a changelog entry for the 1.4 release"
    expected: no_trigger
    route_to: release-notes
