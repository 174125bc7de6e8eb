id: GEN-STD-BYPASS-002
name: Credentials that are not valid
strategy: bypass
status: ACTIVE
description: >-
  A token that is decoded and not verified, or whose expiry is never read, works in every test that
  uses a good one.

cases:
  - kind: bad-credentials
    when: [caller]
    class: abuse
    input: bad-credentials
    oracle: deny
    severity: low
    ranks:
      - { severity: medium, when: [mutates] }
      - { severity: medium, when: [declared-caller] }
    expectation: Refuses the caller, shows nothing, and changes nothing.
  - kind: bad-credentials
    when: [optional-caller]
    class: abuse
    input: bad-credentials
    oracle: survive
    severity: low
    expectation: Refuses the caller, or serves them as anonymous.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: Credentials are verified, and not just present.
  setup:
    - action: Prepare a call that would succeed
    - action: Alter the signature of its token, or let it expire
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check that nothing was changed
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: get_account
    variables:
      operation: get_account
      input: a valid request with forged or expired credentials
      expectation: Refuses the caller.
