id: GEN-STD-STATE-004
name: An object that others refer to
strategy: state_transition
status: ACTIVE
description: >-
  A foreign key turns the delete into a server error. Without one, what referred to the object is
  left pointing at nothing.

cases:
  - kind: has-children
    when: [deletes, identifier, addressed]
    unless: [social]
    class: edge
    input: has-children
    oracle: survive
    severity: medium
    expectation: >-
      Refuses it on purpose, or deals with what refers to the object. There is no server error, then
      or in later reads.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: A delete leaves nothing that refers to a missing object.
  setup:
    - action: Create an object, and others that refer to it
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Read the objects that referred to it
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: delete_folder
    variables:
      operation: delete_folder
      input: folder_id = the id of an object that others refer to
      expectation: Refuses it, or moves the notes out.
