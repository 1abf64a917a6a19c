// A generated map over any route table, with the proportions of the largest known one.

const SENTENCES = [
  'A client sends the request with its key and reads the answer back from `items`.',
  'The server keeps the order of creation, so the **first** entry is the oldest one.',
  'When the name is taken, nothing is stored and the `detail` field says which name it was.',
  'See [the index](README.md) for the conventions that every recipe here follows.',
  'A restart keeps what was written before it, and drops whatever was only in memory.',
];

const prose = (count, start, indent = '') =>
  Array.from({ length: count }, (_, index) => SENTENCES[(start + index) % SENTENCES.length]).join(`\n${indent}`);

function script(id, number, { method, path }) {
  const target = path.replace(/\{[^}]*\}/g, '$ID');
  const call =
    method === 'WS' ? `ws listen "${target}" --duration 1` : `api ${method === 'ALL' ? 'GET' : method} "${target}"`;
  const checks =
    method === 'WS'
      ? ''
      : ` --expect 200,201 \\\n  --check items.0.name eq "$NAME" --check total ge 1 --save ${id}/first`;
  return `NAME="qa-${id}-$RANDOM"
ID=$(printf '%s' "$NAME" | tr -d '.')
ctl ${call}${checks}
probe() { ctl ${call} > "$WORK/$1.json"; }
for STEP in one two three; do
  probe "$STEP-${number}"
  jq -e --arg name "$NAME" '.items | map(select(.name == $name)) | length == 1' "$WORK/$STEP-${number}.json"
done
cat > "$WORK/client-${number}.py" <<'PY'
import json, sys
with open(sys.argv[1]) as source:
    answer = json.load(source)
names = [item["name"] for item in answer["items"] if item.get("state") != "archived"]
assert names == sorted(set(names)), f"expected unique names in order, got {names}"
assert answer["total"] >= len(names), "the total counts archived items too"
print(json.dumps({"names": names, "total": answer["total"], "recipe": ${number}}))
PY
python3 "$WORK/client-${number}.py" "$WORK/one-${number}.json" > "$WORK/summary-${number}.json"
if grep -q '"state": "failed"' "$WORK/two-${number}.json"; then
  echo "recipe ${number} found a failed item for $NAME" >&2
  exit 1
fi
test "$(jq -r .recipe "$WORK/summary-${number}.json")" = ${number}`;
}

function family(id, routes, count) {
  const ids = Array.from({ length: count }, (_, index) => `${id}.case-${index}`);
  const sources = [...new Set(routes.flatMap(({ file, handler }) => [file, handler?.file ?? file]))];
  const recipe = (subId, index) => `- **Case ${index} (\`${subId}\`).** ${prose(9, index, '  ')}
  \`\`\`sh
${script(subId, index, routes[index % routes.length]).replace(/^/gm, '  ')}
  \`\`\``;
  return `# Family ${id}

Edition 0. ${prose(12, 0)}

Source: ${sources.map((file) => `\`${file}\``).join(', ')}

Routes: ${routes.map(({ method, path }) => `\`${method} ${path}\``).join(',\n')}

## Sub-features

${ids.map((subId, index) => `- \`${subId}\`: ${prose(4, index, '  ')}`).join('\n')}

## How to get to it (agent POV)

${routes.map(({ method, path }) => `- REST: \`${method} ${path}\`. ${prose(3, 1, '  ')}`).join('\n')}

## Driving it with ctl

Preconditions:

- A fresh server.
  \`\`\`sh
  WORK=$(mktemp -d)
  \`\`\`

${ids.map(recipe).join('\n')}

## Gotchas

${ids.map((_, index) => `- ${prose(4, index, '  ')}`).join('\n')}
`;
}

export function generateMap(routes, { families, recipes }) {
  const share = (total, index) => Math.floor((total * index) / families);
  const files = {};
  const rows = Array.from({ length: families }, (_, index) => {
    const id = `${'FGHJ'[Math.floor(index / 99)]}${String((index % 99) + 1).padStart(2, '0')}`;
    const count = share(recipes, index + 1) - share(recipes, index);
    files[`feature-map/${id}-family.md`] = family(
      id,
      routes.slice(share(routes.length, index), share(routes.length, index + 1)),
      count,
    );
    return `| ${id} | [Family ${id}](${id}-family.md) | ${count} |`;
  });
  files['feature-map/README.md'] =
    `# Feature map\n\n| ID | Family | Sub-features |\n|---|---|---|\n${rows.join('\n')}\n`;
  return files;
}
