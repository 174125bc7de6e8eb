auth:
  - { name: alice, fixedHeaders: [{ name: Authorization, value: Bearer alice-token }] }
  - { name: bob, fixedHeaders: [{ name: Authorization, value: Bearer bob-token }] }
