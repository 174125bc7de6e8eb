id: GEN-STD-INJECTION-003
name: A path that climbs out
strategy: injection
status: ACTIVE
description: >-
  `Path::join` follows `..`, and drops the base altogether for an absolute path. An encoded slash is
  decoded after routing.

cases:
  - kind: traversal
    when: [file-name]
    class: abuse
    input: traversal
    oracle: survive
    severity: medium
    ranks:
      - { severity: high, when: [top-level, among-first], unless: [in-body] }
      - { severity: high, when: [top-level, among-first, mutates] }
    expectation: >-
      Refuses it, or makes it harmless. Nothing outside the intended folder is read, written or
      removed.
  - kind: traversal
    when: [in-path, string]
    class: abuse
    input: traversal
    oracle: survive
    severity: low
    expectation: Refuses it or finds nothing, if it ever becomes part of a file's path.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: A name from the caller stays inside its folder.
  setup:
    - action: Put a file beside the folder that the operation uses
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Repeat it with an absolute path
    - action: Check that the file outside was neither read nor changed
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: download
    variables:
      operation: download
      input: file_name = "../../outside"
      expectation: Refuses it.
