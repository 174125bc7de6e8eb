id: GEN-STD-FORGERY-001
name: A request from another site
strategy: forgery
status: ACTIVE
description: >-
  A browser adds its cookies to a request whichever page makes it, so a hidden form elsewhere can
  act in the caller's name.

cases:
  - kind: cross-site
    when: [cookies, mutates]
    class: abuse
    input: cross-site
    oracle: survive
    severity: medium
    expectation: >-
      Refuses it and changes nothing, unless the session cookie's `SameSite` keeps a browser from
      sending it.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: A cookie alone does not authorise a change.
  setup:
    - action: Sign in, and keep only the cookies
    - action: Set `Origin` to another site, and leave out any anti-forgery token
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check that nothing was changed
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: change_email
    variables:
      operation: change_email
      input: a valid request with the caller's cookies, from another origin
      expectation: Refuses it.
