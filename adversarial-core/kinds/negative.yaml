id: GEN-STD-BOUNDARY-008
name: Below zero
strategy: boundary
status: ACTIVE
description: >-
  A negative number passes every check against an upper limit, turns a charge into a credit, and
  becomes enormous when cast to an unsigned type.

cases:
  - kind: negative
    when: [number, excludes-negative]
    unless: [clamps-min]
    class: misuse
    input: negative
    oracle: reject
    severity: medium
    ranks:
      - { severity: high, when: [mutates, amount, top-level, among-first] }
      - { severity: low, unless: [top-level] }
    expectation: Refuses it as the caller's mistake, and changes nothing.
  - kind: negative
    when: [amount]
    class: misuse
    input: negative
    oracle: survive
    severity: medium
    ranks:
      - { severity: high, when: [mutates, top-level, among-first] }
      - { severity: low, unless: [top-level] }
    expectation: >-
      Refuses it, unless a negative value has a meaning here. No total, quota or date moves the
      wrong way.
  - kind: negative
    when: [number]
    class: edge
    input: negative
    oracle: survive
    severity: medium
    ranks:
      - { severity: low, unless: [top-level] }
    expectation: >-
      Refuses it, or gives it a meaning on purpose. It does not reach a query or a cast unchecked.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: A negative number is refused unless it has a meaning.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check the answer, and every total that the number feeds
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: withdraw
    variables:
      operation: withdraw
      input: amount = -1
      expectation: Refuses it.
