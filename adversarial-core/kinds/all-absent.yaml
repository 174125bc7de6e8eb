id: GEN-STD-MUTATION-003
name: Every optional field left out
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
    severity: medium
    ranks:
      - { severity: high, unless: [required-fields] }
    expectation: >-
      Succeeds or refuses it, with no server error, and every optional field keeps its stored value.
  - kind: all-absent
    when: [deletes, optional-filters]
    class: misuse
    input: all-absent
    oracle: preserve
    severity: high
    expectation: Refuses it or removes nothing, unless removing everything is what is documented.
    rationale: With no filter given, the query has no condition and matches every row.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: A request with nothing in it changes nothing.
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
