id: GEN-STD-BYPASS-001
name: No credentials
strategy: bypass
status: ACTIVE
description: >-
  Whether a route is guarded depends on an extractor, a layer and the order of mounting. A
  refactoring can drop any of them, and tests that always sign in still pass.

cases:
  # A login takes the session too, but in order to fill it.
  - kind: anonymous
    when: [entrance, caller]
    unless: [declared-caller, role, updates, deletes]
    class: abuse
    input: anonymous
    oracle: survive
    severity: medium
    expectation: Serves the caller if this is a way in, and otherwise refuses them.
  - kind: anonymous
    when: [caller]
    class: abuse
    input: anonymous
    oracle: deny
    severity: medium
    ranks:
      - { severity: high, when: [mutates] }
      - { severity: high, when: [declared-caller] }
      # With no role or id to get wrong, this is the only test of who may read it.
      - { severity: high, unless: [role, names-object, takes-tenant-id] }
    expectation: Refuses the caller, shows nothing, and changes nothing.
  - kind: anonymous
    when: [remote, mutates, entrance]
    unless: [public]
    class: abuse
    input: anonymous
    oracle: survive
    severity: low
    expectation: >-
      Serves the caller if this is a way in, and grants nothing without the proof that it asks for.
  - kind: anonymous
    when: [remote, mutates, sign-up]
    unless: [public, updates, deletes, back-office]
    class: abuse
    input: anonymous
    oracle: survive
    severity: medium
    expectation: Serves the caller if anyone may sign up, and grants no more than a new account has.
  - kind: anonymous
    when: [remote, mutates, takes-token]
    unless: [public]
    class: abuse
    input: anonymous
    oracle: survive
    severity: low
    expectation: Serves the caller if the token is proof enough, and otherwise refuses them.
  - kind: anonymous
    when: [optional-caller]
    class: abuse
    input: anonymous
    oracle: survive
    severity: medium
    ranks:
      - { severity: high, when: [mutates], unless: [sign-up] }
    expectation: Shows or does only what is public, or refuses the caller.
  - kind: anonymous
    when: [remote, mutates]
    unless: [public]
    class: abuse
    input: anonymous
    oracle: deny
    severity: high
    ranks:
      # Most likely an internal service, beside one whose way of checking callers is plain to see.
      - { severity: medium, when: [apart] }
    expectation: >-
      Refuses the caller, and changes nothing. If it is open by design, declare `auth = "none"`.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: A caller without credentials gets only what is public.
  setup:
    - action: Prepare a call that would succeed, and remove every credential from it
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check that nothing private was shown, and nothing was changed
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: delete_post
    variables:
      operation: delete_post
      input: a valid request with no credentials
      expectation: Refuses the caller.
