skill: sql-migration
test_cases:
  - id: explicit-1
    type: explicit
    prompt: "$sql-migration add a nullable phone column to customers"
    expected: trigger
  - id: implicit-1
    type: implicit
    prompt: "Write a migration that adds a unique index on users.email"
    expected: trigger
  - id: implicit-2
    type: implicit
    prompt: "how do I rename a column in Postgres without downtime?"
    expected: trigger
  - id: implicit-3
    type: implicit
    prompt: "Review this ALTER TABLE: will it hold a long lock?"
    expected: trigger
  - id: contextual-1
    type: contextual
    prompt: "orders has 80 million rows and product wants currency to be NOT NULL by Friday. We can't take the shop offline."
    expected: trigger
  - id: contextual-2
    type: contextual
    prompt: "Our ids are about to overflow int4, so the primary key has to become bigint, with a backfill and a way back."
    expected: trigger
  - id: negative-1
    type: negative
    prompt: "Write a query for the ten best customers by revenue"
    expected: no_trigger
  - id: negative-2
    type: negative
    prompt: "Migrate this React app from webpack to Vite"
    expected: no_trigger
  - id: negative-3
    type: negative
    prompt: "which is better for a side project, SQLite or MongoDB?"
    expected: no_trigger
  - id: negative-4
    type: negative
    prompt: "Normalise the headers and dates in products.csv"
    expected: no_trigger
    route_to: csv-clean
