id: GEN-STD-IDOR-001
name: Another tenant's object
strategy: idor
status: ACTIVE
description: >-
  The id is valid and the caller is signed in, so every check of form passes. Only a check of
  ownership stops it, and a query by id alone has none.

cases:
  - kind: wrong-tenant
    when: [declared-tenant-scoped]
    unless: [collection]
    class: abuse
    input: wrong-tenant
    oracle: conceal
    severity: critical
    expectation: >-
      Refuses just as it does for an id that names nothing. It shows nothing of the object, and
      changes nothing.
  - kind: wrong-tenant
    when: [tenant-scoped]
    unless: [collection]
    class: abuse
    input: wrong-tenant
    oracle: conceal
    severity: medium
    ranks:
      - { severity: low, when: [deep] }
      # The parent's case and `wrong-parent` are the two tests that matter there.
      - { severity: medium, when: [child, in-path], unless: [links] }
      # What a stranger may look up is mostly public, and others are meant to react to it.
      - { severity: medium, when: [optional-caller], unless: [mutates] }
      - { severity: medium, when: [public-objects, reacts, mutates], unless: [updates, deletes] }
      - severity: high
        when: [top-level, among-first]
        unless: [item, token, communal, social, back-office]
    expectation: >-
      Where the caller has no right to the object, refuses just as it does for an id that names
      nothing. It shows nothing of the object, and changes nothing.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: A caller reaches only the objects that are theirs.
  setup:
    - action: Create two tenants or users, each with an object of its own
    - action: Sign in as the first
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Compare the answer with the one for an id that names nothing
    - action: As the second, check that the object is unchanged
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: get_invoice
    variables:
      operation: get_invoice
      input: invoice_id = the id of another tenant's object
      expectation: Answers as if there were no such invoice.
