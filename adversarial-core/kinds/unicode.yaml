id: GEN-STD-BOUNDARY-012
name: Multi-byte text
strategy: boundary
status: ACTIVE
description: >-
  Characters and bytes are counted alike only in ASCII. Slicing a string inside a character panics,
  and a limit in one unit overflows a column in the other.

cases:
  - kind: unicode
    when: [string, counts-bytes]
    unless: [formatted, clamps-max]
    class: edge
    input: unicode
    oracle: reject
    severity: medium
    ranks:
      - { severity: low, unless: [top-level] }
    expectation: Refuses it as too long, with no panic from cutting inside the character.
  - kind: unicode
    when: [string]
    unless: [formatted, deep]
    class: edge
    input: unicode
    oracle: survive
    severity: low
    ranks:
      - { severity: medium, when: [top-level, has-max] }
      - { severity: medium, when: [top-level, mutates, required] }
    expectation: >-
      Keeps the text intact, or refuses it on purpose. It is never cut inside a character or
      garbled.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: Text is measured and cut by whole characters.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Read the value back, and compare it with what was sent
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: rename
    variables:
      operation: rename
      input: name with 64 multi-byte characters
      expectation: Keeps the name intact.
