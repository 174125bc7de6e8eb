id: GEN-STD-BOUNDARY-004
name: The most that is allowed
strategy: boundary
status: ACTIVE
description: >-
  The largest legal value has to fit everything behind the check too: the column, the file name, the
  batch size, the sum.

cases:
  - kind: at-max
    when: [has-max]
    class: edge
    input: at-max
    oracle: accept
    severity: medium
    ranks:
      # The name of a whole object often becomes that of a file or a table, with more added.
      - { severity: high, when: [creates, addressed, text-id] }
      - { severity: high, when: [deletes, addressed, text-id] }
      - { severity: low, unless: [top-level] }
    expectation: Succeeds, and uses all of it with nothing cut off.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: The maximum itself works from end to end.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check that all of it was used, with nothing cut off
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: list_contacts
    variables:
      operation: list_contacts
      input: ids with 400 items
      expectation: Returns all 400.
