skill: expense-claim
test_cases:
  - {id: lunch, type: implicit, prompt: "reimburse me for the team lunch", expected: trigger}
  - {id: stay, type: contextual, prompt: "claim the receipt for my flight", expected: trigger}
  - {id: mileage, type: implicit, prompt: "log mileage for the Leeds visit", expected: trigger}
