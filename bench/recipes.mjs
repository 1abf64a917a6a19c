// Reads a generated map as large as the largest known one, with no cache, beside the shell parser alone on the same text.
// Usage: npm run build && node bench/recipes.mjs [MAP_FOLDER]   (a real map instead)
import { forEachChild, parse } from 'unbash';
import { loadMap, loadScripts, memoryTree, openWorkspace } from '../dist/index.js';

const [FAMILIES, RECIPES] = [31, 30];

const recipe = (id, n) => `- **Step ${n} (\`${id}.step-${n}\`).**
  \`\`\`sh
  ID${n}=$(ctl api POST /pets --json "{\\"name\\": \\"qa-${n}\\", \\"owner\\": \\"$OWNER\\"}" --expect 201 --field id)
  wipe() { ctl api DELETE "/pets/$1" --expect 204,404 > /dev/null; }
  trap 'wipe "$ID${n}" || true' EXIT
  ctl api GET "/pets/$ID${n}" --expect 200 --check name eq qa-${n} --check owner.name eq "$OWNER" \\
    --check tags len-eq 0 --check-header content-type contains application/json --save ${id}.step-${n}/read
  for M in PUT PATCH; do
    ctl api "$M" "/pets/$ID${n}" --auth none --json '{"name": "other", "tags": ["a", "b"]}' --expect 401
  done
  cat > "$DIR/client-${n}.py" <<'PY'
  import json, os, urllib.request
  answer = json.load(urllib.request.urlopen(os.environ["CTL_URL"] + "/pets"))
  assert all(pet["name"].startswith("qa-") for pet in answer["items"]), answer
  PY
  ctl exec --expect-exit 0 --timeout 60 --save ${id}.step-${n}/client -- python "$DIR/client-${n}.py"
  ctl ws listen /pets/feed --query "since=$ID${n}" --until-kind pet.added --duration 10 --expect-no-kind pet.removed
  test "$(ctl api GET /pets --query limit=100 --field total)" -ge 1
  ctl api GET /pets --expect 200 | jq -e '.response.body.items | map(.name) | index("qa-${n}") != null'
  \`\`\``;

function family(id) {
  const recipes = Array.from({ length: RECIPES }, (_, n) => recipe(id, n)).join('\n');
  const preconditions = '```sh\nOWNER=qa; DIR=$(mktemp -d)\n```';
  return `# Pets\n\nSource: \`src/\`\n\nRoutes: none\n\n## Sub-features\n\n## Driving it with ctl\n\n${preconditions}\n\n${recipes}\n`;
}

/** Processor time, which other work on the machine changes less than it does the clock. */
async function milliseconds(action) {
  const start = process.cpuUsage();
  await action();
  const { user, system } = process.cpuUsage(start);
  return Math.round((user + system) / 1000);
}

const ids = Array.from({ length: FAMILIES }, (_, n) => `F${n + 10}`);
const files = Object.fromEntries(ids.map((id) => [`feature-map/${id}-pets.md`, family(id)]));
const [folder] = process.argv.slice(2);
const workspace = await openWorkspace({ cache: false, ...(folder ? { map: folder } : { tree: memoryTree(files) }) });
const map = await loadMap(workspace);
const scripts = map.families.flatMap(({ recipes }) =>
  recipes.map(({ blocks }) => blocks.map(({ code }) => code).join('\n')),
);

const visit = (node) => forEachChild(node, visit);
const reading = await milliseconds(() => loadScripts(workspace, map));
const parsing = await milliseconds(() => scripts.forEach((script) => visit(parse(script))));
console.log(`${scripts.length} recipes, ${(scripts.join('').length / 1e6).toFixed(2)} MB of shell`);
console.log(`reading ${reading} ms, parsing alone ${parsing} ms: ${(reading / parsing).toFixed(1)} times`);
