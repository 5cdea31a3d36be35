skill: csv-clean
fixture:
  contacts.csv: |
    Name,Email ,joined
    Sample One,one@example.com,2024-03-01
    Sample One,ONE@example.com ,01/03/2024
    Sample Two;two@example.com;N/A
test_cases:
  - id: explicit-1
    type: explicit
    prompt: "$csv-clean contacts.csv"
    expected: trigger
  - id: implicit-1
    type: implicit
    prompt: "Remove the duplicate rows from contacts.csv"
    expected: trigger
  - id: implicit-2
    type: implicit
    prompt: "the dates in this export come in three formats, make them consistent"
    expected: trigger
  - id: implicit-3
    type: implicit
    prompt: "Accents show up as Ã© when I open the spreadsheet. Can you repair the encoding?"
    expected: trigger
  - id: contextual-1
    type: contextual
    prompt: "The CRM import keeps failing on contacts.csv. It came from three offices and some lines use semicolons."
    expected: trigger
  - id: contextual-2
    type: contextual
    prompt: "Survey results are back, full of stray whitespace and N/A, none or blank for missing values. Tidy them before Monday."
    expected: trigger
  - id: negative-1
    type: negative
    prompt: "Plot monthly revenue as a bar chart"
    expected: no_trigger
  - id: negative-2
    type: negative
    prompt: "Is the difference between these two groups statistically significant?"
    expected: no_trigger
  - id: negative-3
    type: negative
    prompt: "Clean up the unused imports in this package"
    expected: no_trigger
  - id: negative-4
    type: negative
    prompt: "Write a migration that adds a unique index on users.email"
    expected: no_trigger
    route_to: sql-migration
