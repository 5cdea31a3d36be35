skill: pdf-split
test_cases:
  - id: explicit-1
    type: explicit
    prompt: "$pdf-split manual.pdf, pages 10 to 20"
    expected: trigger
  - id: implicit-1
    type: implicit
    prompt: "Extract page 3 from this pdf"
    expected: trigger
  - id: implicit-2
    type: implicit
    prompt: "Split handbook.pdf into a file for each chapter"
    expected: trigger
  - id: implicit-3
    type: implicit
    prompt: "save every page of slides.pdf separately"
    expected: trigger
  - id: implicit-4
    type: implicit
    prompt: "Remove the blank last sheet from my scanned PDF"
    expected: trigger
  - id: implicit-5
    type: implicit
    prompt: "I only want the appendix out of that annual report"
    expected: trigger
  - id: implicit-6
    type: implicit
    prompt: "Could you cut this e-book in half at page 200?"
    expected: trigger
  - id: contextual-1
    type: contextual
    prompt: "the mail server rejects my 40 MB PDF, so break it into smaller parts"
    expected: trigger
  - id: contextual-2
    type: contextual
    prompt: "Payroll sent one PDF with everybody's payslip, two pages a head, and each person must get just their own."
    expected: trigger
  - id: contextual-3
    type: contextual
    prompt: "The bank wants the signature page of contract.pdf and nothing else; it's near the end somewhere"
    expected: trigger
  - id: contextual-4
    type: contextual
    prompt: "I fed six different invoices through the scanner in one go. Accounting needs them as separate documents."
    expected: trigger
  - id: negative-1
    type: negative
    prompt: "Combine these three PDFs into one file"
    expected: no_trigger
    route_to: pdf-merge
  - id: negative-2
    type: negative
    prompt: "Append terms.pdf to the end of the quote"
    expected: no_trigger
    route_to: pdf-merge
  - id: negative-3
    type: negative
    prompt: "join every pdf in ./statements, oldest first"
    expected: no_trigger
    route_to: pdf-merge
  - id: negative-4
    type: negative
    prompt: "Split the dinner bill between four people, with a 15% tip"
    expected: no_trigger
  - id: negative-5
    type: negative
    prompt: "This 900-line module is too long; break it into smaller functions"
    expected: no_trigger
  - id: negative-6
    type: negative
    prompt: "extract the tarball into /opt and list what it contains"
    expected: no_trigger
  - id: negative-7
    type: negative
    prompt: "Translate brochure.pdf to German"
    expected: no_trigger
  - id: negative-8
    type: negative
    prompt: "Add pagination to the search results endpoint"
    expected: no_trigger
  - id: negative-9
    type: negative
    prompt: "What's a good font for printed sheet music?"
    expected: no_trigger
  - id: negative-10
    type: negative
    prompt: "Draft release notes for version 3.2"
    expected: no_trigger
    route_to: release-notes
