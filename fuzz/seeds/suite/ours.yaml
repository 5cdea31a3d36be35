version: 1
skill: merge
fixture: {a/b.txt: text}
test_cases:
  - {id: a, type: explicit, prompt: "$merge é", expected: trigger, files_created: [out.pdf]}
  - {type: negative, prompt: b, route_to: split, runtime: codex}
  - {prompt: c, fired_when: {any: [{tool_used: Bash, input_matches: "q.f", max: 2}, {not: {skill: split}}]}}
scenarios:
  - {given: [{skill: split}], when: [{prompt: d}], then: [{skill_triggered: true}, {exit_code: 0}]}
