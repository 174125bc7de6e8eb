id: GEN-STD-MUTATION-007
name: Content that stops midway
strategy: mutation
status: ACTIVE
description: >-
  A parser that trusts a length or a header reads past the end, and a half-written upload can stay
  behind as if it were whole.

cases:
  - kind: truncated
    when: [bytes]
    class: misuse
    input: truncated
    oracle: survive
    severity: medium
    ranks:
      - { severity: high, when: [top-level, among-first], unless: [in-json] }
      - { severity: low, unless: [top-level] }
    expectation: >-
      Where the content has a format, refuses it and keeps nothing of it. There is no panic or
      server error.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: Incomplete content is refused, and leaves nothing behind.
  setup:
    - action: Take valid content of the format that is expected, and drop its second half
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check that no partial object or temporary file is left
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: upload_avatar
    variables:
      operation: upload_avatar
      input: body cut off midway
      expectation: Refuses it.
