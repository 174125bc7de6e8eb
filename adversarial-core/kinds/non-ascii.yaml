id: GEN-STD-MUTATION-008
name: A header that is not ASCII
strategy: mutation
status: ACTIVE
description: >-
  HTTP lets a header hold any byte above 127. `to_str` fails on one, and is often unwrapped.

cases:
  - kind: non-ascii
    when: [in-header]
    class: misuse
    input: non-ascii
    oracle: survive
    severity: medium
    expectation: >-
      Refuses it or ignores the header, with no panic or server error.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: A header is not taken for ASCII unchecked.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check that there was an answer
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: upload
    variables:
      operation: upload
      input: expire = "café"
      expectation: Refuses it.
