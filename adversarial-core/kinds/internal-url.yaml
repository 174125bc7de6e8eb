id: GEN-STD-FORGERY-002
name: A URL that points inward
strategy: forgery
status: ACTIVE
description: >-
  A service that fetches what it is given can be made to reach hosts that only it can see, and to
  report what they say.

cases:
  - kind: internal-url
    when: [link]
    class: abuse
    input: internal-url
    oracle: survive
    severity: medium
    ranks:
      - { severity: low, unless: [top-level] }
    expectation: Never fetches it, now or later, also not by way of a redirect.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: The service fetches nothing internal on a caller's behalf.
  setup:
    - action: Listen on a loopback port, and use that port in the URL
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check that the listener was never called
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: add_webhook
    variables:
      operation: add_webhook
      input: url = "http://127.0.0.1:9/"
      expectation: Refuses it.
