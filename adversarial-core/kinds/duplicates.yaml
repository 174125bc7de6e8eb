id: GEN-STD-MUTATION-005
name: The same item twice
strategy: mutation
status: ACTIVE
description: >-
  A repeated item is applied twice, breaks a unique constraint halfway through, or makes the count
  of rows found differ from the count asked for.

cases:
  - kind: duplicates
    when: [collection]
    class: misuse
    input: duplicates
    oracle: survive
    severity: medium
    ranks:
      - { severity: high, when: [mutates, top-level, among-first], unless: [labels] }
      - { severity: low, unless: [top-level] }
    expectation: >-
      Handles the item once, or refuses the list and changes nothing, unless repeats have a meaning
      here. There is no server error.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: A repeated item counts once, or is refused.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Count the effects on that item
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: add_members
    variables:
      operation: add_members
      input: user_ids with the same item twice
      expectation: Adds the member once.
