id: GEN-STD-IDOR-003
name: An object under another parent
strategy: idor
status: ACTIVE
description: >-
  The caller's right to the parent is checked, and the child is then loaded by its own id. Nothing
  checks that the one lies within the other.

cases:
  - kind: wrong-parent
    when: [child]
    class: abuse
    input: wrong-parent
    oracle: conceal
    severity: medium
    ranks:
      - { severity: medium, when: [by-name], unless: [mutates, caller] }
      - { severity: medium, when: [links], unless: [deletes] }
      - { severity: medium, when: [alternative] }
      - { severity: medium, when: [communal] }
      - { severity: medium, when: [new-id], unless: [in-path] }
      - { severity: high, when: [in-path] }
      - { severity: high, when: [top-level, among-first, tenant-scoped] }
      - { severity: low, when: [deep] }
    expectation: >-
      With the caller's own {{parent}}, refuses just as it does for an id that names nothing, and
      changes nothing.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: A child is reached only through its own parent.
  setup:
    - action: Create two parents, each with a child of its own
    - action: Sign in as a caller with full rights to the first parent only
  steps:
    - action: Call {{operation}} with the first parent and {{input}}
    - action: Check that the second parent's child is unchanged
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: parent, type: string, description: The param that names the parent }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: remove_member
    variables:
      operation: remove_member
      input: member_id = the id of an object under another org_id
      expectation: Answers as if there were no such member.
