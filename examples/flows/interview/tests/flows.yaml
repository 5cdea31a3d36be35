cases:
  - name: asks until there are no more hobbies
    model:
      greet: &al {reply: {name: Al}}
      ask-role: &designer {reply: {role: designer}}
      ask-hobby:
        replies:
          - {hobby: chess, more: true}
          - {hobby: rowing, more: false}
      report: &summary {reply: {summary: Al designs.}}
    expect:
      path: [greet, ask-role, ask-hobby, ask-hobby, report]
      output: {summary: Al designs.}
      prompt_contains: {greet: friendly, report: "Al enjoys chess, rowing."}

  - name: stops at three hobbies
    params: {tone: formal}
    model:
      greet: *al
      ask-role: *designer
      ask-hobby: {reply: {hobby: chess, more: true}}
      report: *summary
    expect:
      path: [greet, ask-role, ask-hobby, ask-hobby, ask-hobby, report]
      prompt_contains: {greet: formal}

  - name: asks again after a bad answer
    host: claude-code
    model:
      greet: *al
      ask-role:
        rules:
          - {prompt_contains: validation, reply: {role: other}}
          - {reply: {role: astronaut}}
      ask-hobby: {reply: {hobby: chess, more: false}}
      report: *summary
    expect:
      path: [greet, ask-role, ask-hobby, report]
      validation_failures: 1
      preamble_contains: AskUserQuestion
