# The skill runs in its own folder, so these paths start there.
cases:
  - name: hands the path over to the doctor
    model:
      choose: {reply: {want: checkup, repoPath: tests}}
      doctor/offer: {reply: {approved: true}}
      doctor/treat: {reply: {}}
      doctor/report: {reply: {summary: Added two files.}}
    expect:
      redirected_to: {kind: subskill, name: doctor}
      path: [choose, doctor/diagnose, doctor/offer, doctor/treat, doctor/report]
      prompt_contains: {doctor/offer: Add README.md and LICENSE?, doctor/report: mended}

  - name: takes no for an answer
    subskill: doctor
    params: {repoPath: tests}
    model:
      doctor/offer: {reply: {approved: false}}
      doctor/report: {reply: {summary: Two files are missing.}}
    expect:
      path: [doctor/diagnose, doctor/offer, doctor/report]
      prompt_contains: {doctor/report: still incomplete}

  - name: a healthy repository goes straight to the report
    subskill: doctor
    params: {repoPath: tests/healthy}
    model:
      doctor/report: {reply: {summary: All is well.}}
    expect:
      path: [doctor/diagnose, doctor/report]
      output: {summary: All is well.}

  - name: refuses a path that is no folder
    subskill: doctor
    params: {repoPath: nowhere}
    expect:
      error_contains: nowhere is not a folder

  - name: answers from the faq
    model:
      choose: {reply: {want: faq}}
    expect:
      path: [choose]
      redirected_to: {kind: topic, name: faq}
