id: GEN-STD-INJECTION-002
name: Text that looks like syntax
strategy: injection
status: ACTIVE
description: >-
  Text that is pasted into a query, a search pattern, a page or a template is run as part of it.

cases:
  - kind: injection
    when: [string]
    unless: [formatted, password, deep]
    class: abuse
    input: injection
    oracle: survive
    severity: medium
    ranks:
      - { severity: low, unless: [top-level] }
    expectation: >-
      Treats it as plain text or refuses it. There is no syntax error or extra match, and it is
      escaped wherever it is shown.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: Text stays text wherever it goes.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Read it back wherever it is shown or searched for
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: search_contacts
    variables:
      operation: search_contacts
      input: query = "' OR 1=1 --"
      expectation: Finds only contacts with that text.
