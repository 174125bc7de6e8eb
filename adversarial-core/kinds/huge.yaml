id: GEN-STD-DENIAL-001
name: Far more than anyone needs
strategy: denial
status: ACTIVE
description: >-
  No maximum is in sight, so the caller decides how much is allocated, looped over or stored, and
  sums near the type's limit overflow.

cases:
  - kind: huge
    when: [limit]
    unless: [has-max]
    class: abuse
    input: huge
    oracle: survive
    severity: medium
    ranks:
      - { severity: high, when: [top-level] }
      - { severity: low, when: [deep] }
    expectation: >-
      Refuses it, or caps it at a page. It does not allocate that much, overflow when the offset is
      added, or return everything.
  - kind: huge
    when: [offset]
    unless: [has-max]
    class: abuse
    input: huge
    oracle: survive
    severity: medium
    ranks:
      - { severity: high, when: [top-level] }
      - { severity: low, when: [deep] }
    expectation: >-
      Refuses it, or returns an empty page. Multiplying it or adding the page size does not
      overflow.
  - kind: huge
    when: [number]
    unless: [has-max]
    class: abuse
    input: huge
    oracle: survive
    severity: medium
    ranks:
      - { severity: low, unless: [top-level] }
    expectation: >-
      Refuses it or handles it, with no overflow, wrapping cast or allocation of that size.
  - kind: huge
    unless: [has-max, number, identifier, url, deep]
    class: abuse
    input: huge
    oracle: survive
    severity: medium
    ranks:
      - { severity: low, unless: [top-level] }
      - { severity: low, when: [string], unless: [mutates] }
    expectation: >-
      Refuses it or handles it promptly, with no server error. Nothing is cut off without a word.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: The caller cannot choose how much work is done.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check that the answer came promptly, and that the service still serves
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: list_contacts
    variables:
      operation: list_contacts
      input: limit = 18446744073709551615
      expectation: Refuses it, or returns one full page.
