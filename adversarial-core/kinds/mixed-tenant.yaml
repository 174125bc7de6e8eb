id: GEN-STD-IDOR-002
name: Own and foreign ids in one list
strategy: idor
status: ACTIVE
description: >-
  Ownership is often checked for the first item, or for any item, and the whole list is then acted
  on.

cases:
  - kind: mixed-tenant
    when: [collection, tenant-scoped]
    class: abuse
    input: mixed-tenant
    oracle: preserve
    severity: medium
    ranks:
      - { severity: critical, when: [declared-tenant-scoped] }
      # An optional list in a read mostly narrows what the caller may see anyway.
      - { severity: medium, when: [top-level], unless: [mutates, required] }
      - { severity: high, when: [top-level, among-first], unless: [communal, back-office] }
      - { severity: low, when: [deep] }
    expectation: >-
      Refuses the list, or leaves the foreign id out. It shows nothing of the foreign object, and
      does not change it.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: Each item of a list is authorised on its own.
  setup:
    - action: Create two tenants or users, each with an object of its own
    - action: Sign in as the first
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Repeat it with the two ids the other way round
    - action: As the second, check that the object is unchanged
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: archive_contacts
    variables:
      operation: archive_contacts
      input: ids with one own id and one of another tenant
      expectation: Leaves the foreign contact alone.
