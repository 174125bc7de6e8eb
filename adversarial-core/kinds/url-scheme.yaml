id: GEN-STD-INJECTION-004
name: A URL that runs script
strategy: injection
status: ACTIVE
description: >-
  `javascript:` and `data:` URLs parse as well as any other. Stored and shown as a link, they run in
  the reader's session.

cases:
  - kind: url-scheme
    when: [link]
    class: abuse
    input: url-scheme
    oracle: reject
    severity: medium
    ranks:
      - { severity: high, when: [mutates, top-level, among-first], unless: [item] }
      - { severity: low, when: [deep] }
    expectation: Refuses every scheme but those that it needs, and changes nothing.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: Only the schemes that are meant are accepted.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check that the URL was not stored, followed or redirected to
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: update_profile
    variables:
      operation: update_profile
      input: website = "javascript:alert(1)"
      expectation: Refuses it.
