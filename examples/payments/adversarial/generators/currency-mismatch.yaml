id: GEN-CONFUSION-001
name: An amount in another currency
strategy: confusion
status: ACTIVE
description: >-
  An amount is only a number. Where its currency is not compared with the account's, 500 yen are
  booked as 5 euros.

applicable_to:
  has_params: [amount, currency]
  param_names: [currency]

cases:
  - kind: currency-mismatch
    class: misuse
    severity: high
    input: scenario
    oracle: reject

template:
  title_pattern: "{{param}} that is not the account's own"
  hypothesis_pattern: "{{operation}} compares {{param}} with the account's before it moves money."
  setup:
    - action: Open an account in one currency, with enough in it for {{operation}} to succeed
  steps:
    - action: Call {{operation}} with a valid amount, and another currency as {{param}}
    - action: Read the balance of the account
  expected_result: Refuses it, and the balance is unchanged.

variables:
  - name: operation
    type: interaction_id
    description: The operation that moves money
  - name: param
    type: string
    description: The param that names the currency

examples:
  - name: A withdrawal
    variables:
      operation: withdraw
      param: currency
