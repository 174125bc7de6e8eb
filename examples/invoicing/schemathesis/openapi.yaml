# The correct service, for comparing the plan with tools that work from a description.
# The examples name Alice's objects, which is what the plan's fixture knows too.
openapi: 3.0.3
info: { title: Invoicing, version: "1" }
security: [{ bearer: [] }]
paths:
  /clients:
    get:
      operationId: list_clients
      parameters:
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 100 } }
        - { name: offset, in: query, schema: { type: integer, minimum: 0, maximum: 18446744073709551615 } }
      responses:
        "200": { description: The caller's clients, content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Client" } } } } }
        4XX: &refused { $ref: "#/components/responses/Refused" }
    post:
      operationId: create_client
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: { type: string, minLength: 1, maxLength: 40 }
                note: { type: string, nullable: true, maxLength: 500 }
      responses:
        "201":
          description: The new client
          content: &client { application/json: { schema: { $ref: "#/components/schemas/Client" } } }
          links:
            get: { operationId: get_client, parameters: &client_link { client_id: $response.body#/id } }
            update: { operationId: update_client, parameters: *client_link }
            delete: { operationId: delete_client, parameters: *client_link }
            bill: { operationId: create_invoice, parameters: *client_link }
        4XX: *refused
  /clients/{client_id}:
    parameters:
      - &client_id { name: client_id, in: path, required: true, example: 1, schema: &id { $ref: "#/components/schemas/Id" } }
    get:
      operationId: get_client
      responses: { "200": { description: The client, content: *client }, 4XX: *refused }
    patch:
      operationId: update_client
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                name: { type: string, nullable: true, minLength: 1, maxLength: 40 }
                note: { type: string, nullable: true, maxLength: 500 }
      responses: { "200": { description: The client, content: *client }, 4XX: *refused }
    delete:
      operationId: delete_client
      responses: &done { "204": { description: Done }, 4XX: *refused }
  /clients/{client_id}/invoices:
    parameters: [*client_id]
    get:
      operationId: list_invoices
      responses:
        "200": { description: The client's invoices, content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Invoice" } } } } }
        4XX: *refused
    post:
      operationId: create_invoice
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [lines]
              properties:
                lines: { type: array, minItems: 1, maxItems: 20, items: { $ref: "#/components/schemas/Line" } }
      responses:
        "201":
          description: The new invoice
          content: &invoice { application/json: { schema: { $ref: "#/components/schemas/Invoice" } } }
          links:
            get: { operationId: get_invoice, parameters: &invoice_link { client_id: $response.body#/client_id, invoice_id: $response.body#/id } }
            delete: { operationId: delete_invoice, parameters: *invoice_link }
            send: { operationId: send_invoice, parameters: { invoice_id: $response.body#/id } }
            pay: { operationId: create_payment, requestBody: { invoice_id: $response.body#/id } }
            archive: { operationId: archive_invoices, requestBody: { ids: [$response.body#/id] } }
        4XX: *refused
  /clients/{client_id}/invoices/{invoice_id}:
    parameters:
      - *client_id
      - &invoice_id { name: invoice_id, in: path, required: true, example: 3, schema: *id }
    get:
      operationId: get_invoice
      responses: { "200": { description: The invoice, content: *invoice }, 4XX: *refused }
    delete: { operationId: delete_invoice, responses: *done }
  /invoices/{invoice_id}/send:
    post: { operationId: send_invoice, parameters: [*invoice_id], responses: *done }
  /invoices/archive:
    post:
      operationId: archive_invoices
      requestBody:
        required: true
        content:
          application/json:
            example: { ids: [3] }
            schema:
              type: object
              required: [ids]
              properties:
                ids: { type: array, minItems: 1, maxItems: 5, uniqueItems: true, items: *id }
      responses:
        "200": { description: How many were archived, content: { application/json: { schema: { type: object, required: [count], properties: { count: { type: integer } } } } } }
        4XX: *refused
  /payments:
    get:
      operationId: list_payments
      responses:
        "200": { description: The caller's payments, content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Payment" } } } } }
        4XX: *refused
    post:
      operationId: create_payment
      parameters: [{ name: Idempotency-Key, in: header, schema: { type: string } }]
      requestBody:
        required: true
        content:
          application/json:
            example: { invoice_id: 3, amount: 100 }
            schema:
              type: object
              required: [invoice_id, amount]
              properties:
                invoice_id: *id
                amount: &amount { type: integer, minimum: 1, maximum: 1000000 }
      responses:
        "201":
          description: The payment
          content: { application/json: { schema: { $ref: "#/components/schemas/Payment" } } }
          links:
            delete: { operationId: delete_payment, parameters: { payment_id: $response.body#/id } }
        4XX: *refused
  /payments/{payment_id}:
    delete:
      operationId: delete_payment
      parameters: [{ name: payment_id, in: path, required: true, example: 5, schema: *id }]
      responses: *done
  /revenue:
    get:
      operationId: total_revenue
      description: For admins only.
      responses:
        "200": { description: The sum of all payments, content: { application/json: { schema: { type: integer } } } }
        4XX: *refused
components:
  securitySchemes:
    bearer: { type: http, scheme: bearer }
  responses:
    Refused: { description: Why it was refused, content: { text/plain: { schema: { type: string } } } }
  schemas:
    Id: { type: integer, minimum: 0, maximum: 18446744073709551615 }
    Client:
      type: object
      required: [id, owner, name, note]
      properties: { id: *id, owner: { type: string }, name: { type: string }, note: { type: string, nullable: true } }
    Line:
      type: object
      required: [description, cents]
      properties:
        description: { type: string }
        cents: { type: integer, minimum: 0, maximum: 4294967295 }
    Invoice:
      type: object
      required: [id, owner, client_id, lines, times_sent, archived]
      properties:
        id: *id
        owner: { type: string }
        client_id: *id
        lines: { type: array, items: { $ref: "#/components/schemas/Line" } }
        times_sent: { type: integer, minimum: 0, maximum: 1 }
        archived: { type: boolean }
    Payment:
      type: object
      required: [id, owner, invoice_id, amount]
      properties: { id: *id, owner: { type: string }, invoice_id: *id, amount: *amount }
