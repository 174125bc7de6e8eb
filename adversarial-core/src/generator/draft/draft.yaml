id: {{ID}}
name: "{{NAME}}"
strategy: {{STRATEGY}}
# A draft's cases are reported. Only an ACTIVE generator's can fail the gate.
status: DRAFT
description: >-
  Say what goes wrong where nobody tests this. Each case shows it as its rationale.

# Every key must hold. `cargo adversarial generators suggest OPERATION` shows what is selected.
applicable_to:
  param_names: [amount]
  when: [mutates]

cases:
  - kind: "{{KIND}}"
    class: misuse
    severity: high
    # Or an input that can be built, such as `negative` or `{ literal: "0.001" }`.
    input: scenario
    oracle: reject

template:
  title_pattern: "{{param}} with a value that {{operation}} must refuse"
  hypothesis_pattern: "{{operation}} checks {{param}} before it changes anything."
  setup:
    - action: Prepare a call to {{operation}} that would succeed
  steps:
    - action: Make the call with the value in question as {{param}}
  expected_result: Refuses it, and changes nothing.

# These two are filled in from each target.
variables:
  - name: operation
    type: interaction_id
    description: The operation under test
  - name: param
    type: string
    description: The param under test

examples:
  - name: A refund
    variables:
      operation: refund
      param: amount
