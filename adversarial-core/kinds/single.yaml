id: GEN-STD-BOUNDARY-006
name: One item
strategy: boundary
status: ACTIVE
description: >-
  With one item there is nothing to compare, join or separate, so code that works on pairs does
  nothing or indexes past the end.

cases:
  - kind: single
    when: [collection]
    unless: [excludes-one, deep]
    class: edge
    input: single
    oracle: accept
    severity: low
    ranks:
      - { severity: medium, when: [top-level] }
    expectation: Succeeds, and checks and handles the item as it would each of many.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: One item is treated as each of many would be.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check that the item was checked and handled
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: merge_contacts
    variables:
      operation: merge_contacts
      input: ids with 1 item
      expectation: Handles that item.
