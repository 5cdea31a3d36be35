prompts: ["Please {{request}}"]
tests:
  - vars: {request: join them}
    assert: [{type: skill-used, value: merge}, {type: not-skill-used, value: {pattern: "sp*"}}]
