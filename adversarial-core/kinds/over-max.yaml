id: GEN-STD-BOUNDARY-005
name: Just over the maximum
strategy: boundary
status: ACTIVE
description: >-
  Tests use small values, so nobody sees what happens past the limit. Often the excess is dropped
  without a word, or the limit is never checked.

cases:
  - kind: over-max
    when: [clamps-max]
    class: misuse
    input: over-max
    oracle: clamp
    severity: medium
    ranks:
      - { severity: high, when: [top-level, among-first] }
      - { severity: low, unless: [top-level] }
    expectation: Succeeds as if the maximum had been sent, and does no more work than that.
  - kind: over-max
    when: [has-max]
    class: misuse
    input: over-max
    oracle: reject
    severity: medium
    ranks:
      - { severity: high, when: [declared-max] }
      - { severity: high, when: [top-level, among-first], unless: [identifier, item] }
      - { severity: high, when: [identifier, creates, addressed] }
      - { severity: low, when: [deep] }
    expectation: >-
      Refuses it as the caller's mistake, and changes nothing. It does not drop the excess and
      report success.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: The maximum is enforced, and the caller can tell.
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
      input: ids with 401 items
      expectation: Refuses it.
