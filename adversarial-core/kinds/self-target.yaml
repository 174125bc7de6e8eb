id: GEN-STD-PRIVILEGE-002
name: The caller as the target
strategy: privilege_escalation
status: ACTIVE
description: >-
  An action that is meant for other people lets callers promote, approve or pay themselves, or
  remove the last owner.

cases:
  - kind: self-target
    when: [user-id, mutates, caller]
    unless: [deep]
    class: abuse
    input: self-target
    oracle: survive
    severity: medium
    ranks:
      - { severity: low, unless: [top-level] }
    expectation: >-
      Refuses it, or allows it on purpose. Callers gain no right by it, and nothing is left without
      an owner.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: Acting on oneself is decided on purpose.
  setup:
    - action: Sign in as a caller who may do this to others
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check the caller's own rights and standing
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: set_role
    variables:
      operation: set_role
      input: user_id = the caller's own id
      expectation: Refuses it.
