id: GEN-STD-BYPASS-003
name: Input that the scan cannot see
strategy: bypass
status: ACTIVE
description: >-
  No cases could be derived for this input, so a report without this entry would look more complete
  than it is.

cases:
  - kind: unresolved
    when: [cut]
    class: edge
    input: unresolved
    oracle: manual
    severity: low
    expectation: >-
      Is waived with a reason, or its deeper fields are tested through an operation that takes them
      directly.
  - kind: unresolved
    when: [unresolved]
    class: edge
    input: unresolved
    oracle: manual
    severity: medium
    ranks:
      - { severity: high, when: [whole] }
      - { severity: low, when: [deep] }
    expectation: >-
      Is described with `ty` or `kind`, so that its cases can be derived, or is waived with a
      reason.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: Every input is either assessed or known not to be.
  setup:
    - action: Read the handler, and list the values that it takes from this input
  steps:
    - action: Describe what {{operation}} takes, in its attribute or in adversarial.toml
    - action: Run the report again, and test the cases that appear
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: webhook
    variables:
      operation: webhook
      input: "request is unknown: the handler reads the request by hand"
      expectation: Is described, or waived.
