id: GEN-STD-MUTATION-006
name: Text of the wrong form
strategy: mutation
status: ACTIVE
description: >-
  A value that is parsed late, by `unwrap` or by the database, turns the caller's mistake into a
  server error that shows internals.

cases:
  - kind: malformed
    when: [text-id]
    unless: [deep]
    class: misuse
    input: malformed
    oracle: reject
    severity: low
    ranks:
      - { severity: medium, when: [top-level], unless: [file-name] }
    expectation: Refuses it or finds nothing, with no server error and no internal detail.
  - kind: malformed
    when: [identifier]
    unless: [typed, deep]
    class: misuse
    input: malformed
    oracle: reject
    severity: low
    ranks:
      # A public look-up hands any text from anyone to a parser of the project's own.
      - severity: high
        when: [by-name, in-path]
        unless: [child, mutates, caller, optional-caller, apart]
    expectation: Refuses it as the caller's mistake, with no internal detail.
  - kind: malformed
    when: [formatted]
    class: misuse
    input: malformed
    oracle: reject
    severity: medium
    ranks:
      - { severity: low, unless: [top-level] }
    expectation: Refuses it as the caller's mistake, and changes nothing.
  - kind: malformed
    when: [email, mutates, top-level]
    class: misuse
    input: malformed
    oracle: survive
    severity: medium
    expectation: >-
      Refuses it as the caller's mistake, or keeps it on purpose. No later step fails on it with a
      server error.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: A value of the wrong form is the caller's mistake.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check that nothing was changed
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: get_order
    variables:
      operation: get_order
      input: order_id = "not valid!"
      expectation: Refuses it.
