id: GEN-STD-BOUNDARY-007
name: Zero
strategy: boundary
status: ACTIVE
description: >-
  Zero is a divisor that panics, a page that never advances, and to many libraries a way to say that
  there is no limit.

cases:
  - kind: zero
    when: [number, excludes-zero]
    unless: [clamps-min]
    class: misuse
    input: zero
    oracle: reject
    severity: medium
    ranks:
      - { severity: high, when: [limit, top-level] }
      - { severity: low, unless: [top-level] }
    expectation: Refuses it as the caller's mistake, and changes nothing.
  - kind: zero
    when: [limit]
    class: edge
    input: zero
    oracle: survive
    severity: medium
    ranks:
      - { severity: high, when: [top-level] }
      - { severity: low, unless: [top-level] }
    expectation: >-
      Refuses it, or returns no rows or the default page. It never returns everything, divides by
      it, or pages for ever.
  - kind: zero
    when: [offset]
    class: edge
    input: zero
    oracle: survive
    severity: medium
    ranks:
      - { severity: high, when: [page-number, top-level] }
      - { severity: low, unless: [top-level] }
    expectation: Refuses it, or returns the first page. Subtracting one from it does not underflow.
  - kind: zero
    when: [number]
    class: edge
    input: zero
    oracle: survive
    severity: medium
    ranks:
      - { severity: low, unless: [top-level] }
    expectation: >-
      Refuses it, or uses it as zero. It is not divided by, or taken for a value that was not set.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: Zero is handled on purpose.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check the answer, and what was stored or returned
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: list_contacts
    variables:
      operation: list_contacts
      input: limit = 0
      expectation: Refuses it, or returns no rows.
