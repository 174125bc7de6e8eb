id: GEN-STD-CONFUSION-004
name: A time with an offset
strategy: confusion
status: ACTIVE
description: >-
  Dropping the offset in place of converting it moves the instant by hours, and often to another
  day. Tests that use UTC cannot see it.

cases:
  - kind: non-utc
    when: [time]
    class: edge
    input: non-utc
    oracle: accept
    severity: medium
    ranks:
      - { severity: low, unless: [top-level] }
    expectation: Succeeds, and treats it as 2039-12-31T10:30:00Z.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: An instant is the same in every time zone.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Compare the outcome with that for the same instant in UTC
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: schedule
    variables:
      operation: schedule
      input: at = "2040-01-01T00:30:00+14:00"
      expectation: Schedules it for 10:30 UTC on the day before.
