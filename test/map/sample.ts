export const PETS_FILE = 'feature-map/F07-pets.md';

export const PETS = `# Pets

Clients add, read and remove pets.

Source: \`src/pets/\`, \`src/store.ts\`

Needs: git, node

Launch: \`--env PET_LIMIT=2\`

Routes: \`POST /pets\`, \`GET /pets/{id}\`,
\`WS /pets/feed\`

## Sub-features

- \`F07.add\`: a new pet can be read back.
- \`F07.blank-name\`: a blank name is refused.
- \`F07.adopt\`: retired; see \`F08.adopt\`.

## How to get to it (agent POV)

- REST: \`POST /pets\`.

## Driving it with ctl

Preconditions:

- A fresh server.
  \`\`\`sh
  NAME=qa-rex
  \`\`\`

- **Add (\`F07.add\`).** Add one and read it back, as \`F07.blank-name\` expects.
  \`\`\`sh
  ID=$(ctl api POST /pets --expect 201 --field id)
  cat <<'TEXT'
  ## note

    - **Not a recipe.**
  TEXT
  \`\`\`
- **Blank name (\`F07.blank-name\`), known bug #12.** Today it is accepted.
  Requires: \`F07.add\`
  Needs: network
  \`\`\`bash
  ctl api POST /pets --json '{"name": ""}' --expect 422  # bug: status eq 201
  \`\`\`

## Gotchas

- The feed replays nothing.
`;

export const INDEX = `# Feature map

Maintenance baseline: main@4db1ad742ad1 (2026-11-09). The first pass.

The map has **3 sub-features**.

| ID | Family | Covers | Sub-features |
|---|---|---|---|
| F07 | [Pets](F07-pets.md) | \`GET\\|POST /pets\` | 3 |

## Not mapped

- \`GET /docs\`,
  \`GET /redoc\`: generated from \`GET /openapi.json\`.
- \`GET /metrics\`
`;

export const PROSE = `# Pets

## Sub-features

- \`pet-add\` adds one.
- \`pet.read\` — reads one.
- \`pet-rename\`, \`pet-remove\`: change one.
- Sorting has no ID.

## How to get to it (user POV)

- \`GET|PATCH /pets/:id\`.

## Driving it with curl

- **Add.** Run \`curl -s "$BASE/pets" -d '{}'\`.

## Gotchas

- None.
`;

/** Without positions, to compare files that are laid out differently. */
export function meaningOf(value: unknown) {
  const positional = ['span', 'line', 'endLine', 'indent', 'intro', 'headers', 'rule'];
  return JSON.parse(JSON.stringify(value, (key, inner) => (positional.includes(key) ? undefined : inner)));
}

export function at(line: number, column: number, endColumn: number, endLine = line) {
  return { line, column, endLine, endColumn };
}
