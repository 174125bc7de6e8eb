id: GEN-STD-PRIVILEGE-001
name: A caller without the role
strategy: privilege_escalation
status: ACTIVE
description: >-
  Tests sign in as someone who may do everything, so a guard that is dropped or weakened goes
  unnoticed.

cases:
  - kind: wrong-role
    when: [role]
    class: abuse
    input: wrong-role
    oracle: deny
    severity: high
    expectation: Refuses the caller, shows nothing, and changes nothing.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: Only the role that is named may do this.
  setup:
    - action: Prepare a call that would succeed for the role
    - action: Sign in as a caller of the same tenant with the next lower role
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check that nothing was changed
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: delete_team
    variables:
      operation: delete_team
      input: a valid request from a caller without the admin role
      expectation: Refuses the caller.
