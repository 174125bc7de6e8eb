id: GEN-STD-MUTATION-001
name: A field that is left out
strategy: mutation
status: ACTIVE
description: >-
  A request without the field is still well formed, so nothing complains while the feature behind it
  stops working.

cases:
  - kind: absent
    when: [updates, in-body]
    unless: [required, deep]
    class: edge
    input: absent
    oracle: preserve
    severity: medium
    ranks:
      - { severity: high, when: [precious] }
      - { severity: low, unless: [top-level] }
    expectation: >-
      Keeps the value that is stored, unless leaving it out is the documented way to clear it.
    rationale: >-
      An update that copies every field of the request writes `None` or a default over what was
      stored, and reports success.
  - kind: absent
    unless: [required, deep]
    class: edge
    input: absent
    oracle: accept
    severity: low
    ranks:
      - { severity: medium, when: [top-level], unless: [boolean] }
    expectation: >-
      Succeeds with the documented default. No check is skipped just because the value is missing.
  - kind: absent
    when: [required, top-level]
    unless: [typed, in-path, unresolved]
    class: misuse
    input: absent
    oracle: reject
    severity: low
    expectation: Refuses it as the caller's mistake, and changes nothing.
    rationale: The framework refuses this today. A test keeps it so when somebody adds a default.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: Leaving a field out has only the effect that was meant.
  setup:
    - action: Prepare a call that would succeed; for an update, first store a value in the field
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Read the object back, or check the answer
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: update_profile
    variables:
      operation: update_profile
      input: bio left out
      expectation: Keeps the stored bio.
