skill: pdf-merge
test_cases:
  - id: explicit-1
    type: explicit
    prompt: "$pdf-merge intro.pdf and chapter-1.pdf, in that order"
    expected: trigger
  - id: implicit-1
    type: implicit
    prompt: "Combine these three PDFs into one file"
    expected: trigger
  - id: implicit-2
    type: implicit
    prompt: "staple my scans together so I can send a single attachment"
    expected: trigger
  - id: implicit-3
    type: implicit
    prompt: "Append terms.pdf to the end of the quote"
    expected: trigger
  - id: implicit-4
    type: implicit
    prompt: "Can you put a cover page in front of thesis.pdf?"
    expected: trigger
  - id: implicit-5
    type: implicit
    prompt: "join every pdf in ./statements, oldest first"
    expected: trigger
  - id: implicit-6
    type: implicit
    prompt: "I need all the lecture handouts as one document, with bookmarks"
    expected: trigger
  - id: contextual-1
    type: contextual
    prompt: "The visa portal accepts only one upload. I have passport.pdf, a bank letter and two payslips sitting in Downloads."
    expected: trigger
  - id: contextual-2
    type: contextual
    prompt: "Expenses are due at five and finance wants the twelve taxi receipts bundled in a single PDF, by date"
    expected: trigger
  - id: contextual-3
    type: contextual
    prompt: "Our scanner saved each sheet of the lease separately, scan-1.pdf up to scan-14.pdf. Make it whole again."
    expected: trigger
  - id: contextual-4
    type: contextual
    prompt: "Board meeting is tomorrow: agenda, minutes and budget are all PDFs and have to go out as one pack"
    expected: trigger
  - id: negative-1
    type: negative
    prompt: "Extract page 3 from this pdf"
    expected: no_trigger
    route_to: pdf-split
  - id: negative-2
    type: negative
    prompt: "Split handbook.pdf into a file for each chapter"
    expected: no_trigger
    route_to: pdf-split
  - id: negative-3
    type: negative
    prompt: "the mail server rejects my 40 MB PDF, so break it into smaller parts"
    expected: no_trigger
    route_to: pdf-split
  - id: negative-4
    type: negative
    prompt: "Merge my feature branch into main and resolve the conflicts"
    expected: no_trigger
  - id: negative-5
    type: negative
    prompt: "Join the orders table to customers and total the revenue by month"
    expected: no_trigger
  - id: negative-6
    type: negative
    prompt: "Summarise the argument of paper.pdf in five bullets"
    expected: no_trigger
  - id: negative-7
    type: negative
    prompt: "stitch these holiday photos into a panorama"
    expected: no_trigger
  - id: negative-8
    type: negative
    prompt: "Fill in my name and address on the tax form"
    expected: no_trigger
  - id: negative-9
    type: negative
    prompt: "Why does the office printer keep jamming on double-sided jobs?"
    expected: no_trigger
  - id: negative-10
    type: negative
    prompt: "Remove the duplicate rows from contacts.csv"
    expected: no_trigger
    route_to: csv-clean
