id: GEN-STD-BOUNDARY-009
name: Not a number
strategy: boundary
status: ACTIVE
description: >-
  Every comparison with NaN is false, so it slips through range checks, breaks sorting, and spreads
  to each sum that it touches.

cases:
  - kind: non-finite
    when: [number]
    unless: [in-json]
    class: misuse
    input: non-finite
    oracle: reject
    severity: medium
    ranks:
      - { severity: low, unless: [top-level] }
    expectation: Refuses it as the caller's mistake, and changes nothing.
  - kind: non-finite
    when: [number]
    unless: [deep]
    class: misuse
    input: non-finite
    oracle: reject
    severity: low
    expectation: >-
      Refuses it, and changes nothing. JSON has no NaN, so also try 1e39, which an `f32` reads as
      infinity.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: NaN is never stored or computed with.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check that nothing was changed
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: set_weight
    variables:
      operation: set_weight
      input: weight = NaN
      expectation: Refuses it.
