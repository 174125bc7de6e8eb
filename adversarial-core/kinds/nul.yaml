id: GEN-STD-INJECTION-001
name: A NUL in text
strategy: injection
status: ACTIVE
description: >-
  A Rust string can hold a NUL. PostgreSQL refuses one with an error, and C libraries and file
  systems stop reading at it.

cases:
  - kind: nul
    when: [text-id]
    unless: [deep]
    class: abuse
    input: nul
    oracle: survive
    severity: medium
    ranks:
      # A public look-up by name takes any text from anyone straight to a query.
      - severity: high
        when: [addressed]
        unless: [has-max, mutates, caller, optional-caller, apart]
      - { severity: low, unless: [top-level] }
    expectation: >-
      Refuses it or finds nothing, with no server error. It does not match the id that ends at the
      NUL.
  - kind: nul
    when: [string]
    unless: [deep]
    class: abuse
    input: nul
    oracle: survive
    severity: medium
    ranks:
      - { severity: low, unless: [top-level] }
    expectation: Refuses it or keeps it whole, with no server error.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: A NUL never reaches a system that cannot hold it.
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
  - name: find_category
    variables:
      operation: find_category
      input: slug = "a\0b"
      expectation: Finds nothing.
