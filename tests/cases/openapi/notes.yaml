openapi: 3.0.3
info: { title: Notes, version: 1 }
servers:
  - url: /api/{version}
    variables: { version: { default: v1 } }
paths:
  /notes:
    get:
      operationId: listNotes
      summary: List the notes
      parameters:
        - &filter
          name: filter[state]
          in: query
          schema: { type: string, enum: [open, done] }
        - <<: *filter
          name: country
          schema: { type: string, enum: [NO, on, 007] }
      responses:
        200:
          description: A page of notes
          content:
            application/json:
              schema:
                properties:
                  total: { type: integer }
                  data: { type: array, items: { $ref: "#/components/schemas/Note" } }
    post:
      operationId: addNote
      summary: Add a note
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Note" }
      responses:
        201: { description: Added }
  /notes/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer, minimum: 1 } }
      - { name: X-Trace, in: header, schema: { type: string, pattern: "^[a-f]+$", default: abc } }
    delete:
      summary: Delete a note
      responses:
        204: { description: Deleted }
  /scans:
    post:
      operationId: uploadScan
      summary: Upload a scan
      requestBody:
        content:
          multipart/form-data:
            schema:
              required: [scan]
              properties:
                scan: { type: string, format: binary }
      responses:
        201: { description: Added }
components:
  schemas:
    Note:
      required: [title]
      properties:
        id: { type: integer, readOnly: true }
        title: { type: string, maxLength: 80 }
        text: { type: string, nullable: true }
        state: { type: string, enum: [open, done] }
        author:
          readOnly: true
          properties: { id: { type: integer }, name: { type: string } }
        replies: { type: array, items: { $ref: "#/components/schemas/Note" } }
