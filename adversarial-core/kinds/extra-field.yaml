id: GEN-STD-CONFUSION-005
name: A field that is not the caller's to set
strategy: confusion
status: ACTIVE
description: >-
  When the request's type is also the stored one, or is flattened into it, a caller can set an
  owner, a role or a price.

cases:
  - kind: extra-field
    when: [mutates, body-fields]
    unless: [deletes]
    class: abuse
    input: extra-field
    oracle: preserve
    severity: low
    expectation: Ignores the field or refuses the request. Nothing that is stored takes its value.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: Only the documented fields can be set.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Repeat it with each stored field that callers may not set
    - action: Read the object back
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: update_profile
    variables:
      operation: update_profile
      input: "a valid body with \"is_admin\": true added"
      expectation: Ignores the field.
