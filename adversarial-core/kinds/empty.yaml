id: GEN-STD-BOUNDARY-002
name: Nothing in it
strategy: boundary
status: ACTIVE
description: >-
  An empty value is present and yet holds nothing, so it passes checks that look only for presence.

cases:
  - kind: empty
    when: [collection, excludes-zero]
    unless: [clamps-min]
    class: misuse
    input: empty
    oracle: reject
    severity: medium
    ranks:
      - { severity: high, when: [mutates, top-level, among-first], unless: [map, labels] }
      - { severity: low, unless: [top-level] }
    expectation: Refuses it as the caller's mistake, and changes nothing.
  - kind: empty
    when: [collection]
    class: edge
    input: empty
    oracle: survive
    severity: medium
    ranks:
      - { severity: high, when: [mutates, top-level, among-first], unless: [map, labels] }
      - { severity: low, unless: [top-level] }
    expectation: >-
      Refuses it, or treats it as no items. It never acts on everything, and never passes a check
      just because no item failed it.
    rationale: >-
      Over an empty list, `all(..)` is true, a filter built from the items filters nothing, `IN ()`
      is invalid SQL, and `[0]` panics.
  - kind: empty
    when: [password]
    class: misuse
    input: empty
    oracle: reject
    severity: medium
    ranks:
      - { severity: high, when: [mutates, top-level, among-first] }
    expectation: Refuses it. Nobody ends up with an empty password, or gets in with one.
    rationale: >-
      An empty password hashes as well as any other, and some directories take it for an anonymous
      login that succeeds.
  - kind: empty
    when: [token, required, top-level]
    unless: [caller]
    class: abuse
    input: empty
    oracle: reject
    severity: medium
    ranks:
      - { severity: high, unless: [in-path] }
    expectation: Refuses it. It matches no token, not even one that was cleared or never set.
    rationale: >-
      A token that was used or never issued is often stored as empty text, which an empty token
      then equals.
  - kind: empty
    when: [string, excludes-zero]
    unless: [clamps-min]
    class: misuse
    input: empty
    oracle: reject
    severity: medium
    ranks:
      - { severity: low, unless: [top-level] }
    expectation: Refuses it as the caller's mistake, and changes nothing.
  - kind: empty
    when: [string, formatted]
    class: misuse
    input: empty
    oracle: reject
    severity: low
    expectation: Refuses it as the caller's mistake, and changes nothing.
  - kind: empty
    when: [string]
    class: edge
    input: empty
    oracle: survive
    severity: medium
    ranks:
      - { severity: low, unless: [top-level] }
      - { severity: low, unless: [required] }
    expectation: >-
      Refuses it, or keeps it as empty text on purpose. It does not match everything, or stand in
      for a value that is required.
  - kind: empty
    when: [text-id]
    unless: [deep]
    class: misuse
    input: empty
    oracle: reject
    severity: low
    ranks:
      - { severity: medium, when: [top-level, required, in-body] }
    expectation: Refuses it, or finds nothing. It matches no object, and makes none without a name.
    rationale: >-
      An empty id is a prefix of every key, and joined to a path it names the folder itself.
  - kind: empty
    when: [bytes]
    class: edge
    input: empty
    oracle: survive
    severity: medium
    ranks:
      - { severity: low, unless: [top-level] }
    expectation: Refuses it, or stores an empty object on purpose, with no panic.
    rationale: >-
      Parsers read a header before they check the length, and an empty upload can replace a good
      file.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: An empty value is handled on purpose.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check the answer, and what was stored or returned
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: archive_contacts
    variables:
      operation: archive_contacts
      input: ids = []
      expectation: Archives nothing.
