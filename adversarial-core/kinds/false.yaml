id: GEN-STD-BOUNDARY-011
name: A flag that is cleared
strategy: boundary
status: ACTIVE
description: >-
  Code that asks whether a flag was sent, and not what it says, takes `false` for `true` or for no
  change.

cases:
  - kind: "false"
    when: [boolean]
    unless: [deep]
    class: edge
    input: "false"
    oracle: accept
    severity: low
    ranks:
      - { severity: medium, when: [updates, optional, top-level] }
    expectation: Succeeds with the flag off, also where it was on before.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: An explicit false is honoured.
  setup:
    - action: Prepare a call that would succeed, on an object that has the flag set if it is stored
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check that the flag is off
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: update_post
    variables:
      operation: update_post
      input: pinned = false
      expectation: Unpins the post.
