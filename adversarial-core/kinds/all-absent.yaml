id: GEN-STD-MUTATION-003
name: An update that sets nothing
strategy: mutation
status: ACTIVE
description: >-
  With no field to set, a query builder emits invalid SQL or an error, and a plain copy wipes the
  whole object.

cases:
  - kind: all-absent
    when: [updates, optional-fields]
    class: edge
    input: all-absent
    oracle: preserve
    severity: high
    expectation: >-
      Succeeds or refuses it, with no server error, and every optional field keeps its stored value.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: An update with nothing in it changes nothing.
  setup:
    - action: Create an object with a value in every field
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Read the object back, and compare every field
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: update_profile
    variables:
      operation: update_profile
      input: a request with every optional field left out
      expectation: Changes nothing.
