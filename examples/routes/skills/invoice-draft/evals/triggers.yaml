skill: invoice-draft
test_cases:
  - {id: send, type: implicit, prompt: "send the March invoice to Harbour Books", expected: trigger}
  - {id: address, type: implicit, prompt: "their billing address has changed", expected: trigger}
  - {id: late, type: contextual, prompt: "which clients are overdue?", expected: trigger}
  - {id: taxi, type: negative, prompt: "claim this taxi receipt", expected: no_trigger, route_to: expense-claim}
