// Fixes that need an earlier version: of a route that was renamed, and of a file that moved.
import { lineReader } from '../lint/lines.js';
import type { Edit, Finding } from '../lint/rule.js';
import { loadMap } from '../map/load.js';
import { loadCalls } from '../project/calls.js';
import { loadOwnership } from '../project/ownership.js';
import { findRenames } from '../project/renames.js';
import { whereMoved } from '../repo/moves.js';
import { cleanPath } from '../repo/paths.js';
import { RouteMatcher, UNKNOWN_PART } from '../routes/match.js';
import { respell } from '../routes/respell.js';
import { routeKey, spellRoute } from '../routes/route.js';
import { findRoutes, loadRoutes } from '../source/load-routes.js';
import { unique } from '../support/collections.js';
import { ifUnreadable } from '../support/errors.js';
import type { Span } from '../support/position.js';
import { workspaceAtRevision, type Workspace } from '../workspace/workspace.js';

const ROUTE_RULES = ['route/stale', 'recipe/unknown-route'];
const SOURCE_RULE = 'map/source-missing';
/** How many of the commits that last edited the map's files are tried. */
const MAP_COMMITS = 3;

/** Edits that belong together, and the places in the map that they mend. */
type Mend = (Edit & { span: Span })[];

/** Those of `findings` that a rename or a move explains, each with its fix. */
export async function followMoves(
  workspace: Workspace,
  findings: readonly Finding[],
  base: Workspace | undefined,
): Promise<Finding[]> {
  let open = findings.filter(({ rule }) => [...ROUTE_RULES, SOURCE_RULE].includes(rule));
  const explained: Finding[] = [];
  if (open.length === 0) return explained;
  for await (const earlier of earlierVersions(workspace, base, unique(open.map(({ file }) => file)))) {
    const mends = [
      ...(open.some(({ rule }) => rule !== SOURCE_RULE) ? await renameMends(earlier, workspace) : []),
      ...(open.some(({ rule }) => rule === SOURCE_RULE) ? await sourceMends(earlier, workspace) : []),
    ];
    open = open.filter((finding) => {
      const fix = mends.find((edits) => edits.some((edit) => isAt(edit, finding)));
      if (fix) explained.push({ ...finding, fix });
      return !fix;
    });
    if (open.length === 0) break;
  }
  return explained;
}

function isAt({ file, span }: Mend[number], finding: Finding): boolean {
  return file === finding.file && span.line === finding.line && span.column === finding.column;
}

/** The last commit, the base, and the commits at which the map was last made to fit the server. */
async function* earlierVersions(
  workspace: Workspace,
  base: Workspace | undefined,
  files: readonly string[],
): AsyncGenerator<Workspace> {
  const { git } = workspace;
  const head = git?.tryCommit('HEAD');
  const edits = head && git?.tryText(['log', `--max-count=${MAP_COMMITS}`, '--format=%H', head, '--', ...files]);
  if (base && base.tree.commit === undefined) yield base;
  for (const commit of unique([head, base?.tree.commit, ...(edits?.split('\n') ?? [])])) {
    const earlier = commit && (await workspaceAtRevision(workspace, commit).catch(ifUnreadable(undefined)));
    if (earlier) yield earlier;
  }
}

async function renameMends(earlier: Workspace, workspace: Workspace): Promise<Mend[]> {
  const before = await findRoutes(earlier).catch(ifUnreadable(undefined));
  if (!before) return [];
  const table = await loadRoutes(workspace);
  const renames = await findRenames({ workspace: earlier, table: before }, { workspace, table });
  const [ownership, calls] = [await loadOwnership(workspace), await loadCalls(workspace)];
  const matcher = new RouteMatcher(before.routes);
  const rewrite = rewriter(workspace);

  return renames.map(({ from, to }) => {
    // Where the new path has an owner already, a second claim would be a new error.
    const claims = ownership.of(to)?.claims.length ? [] : ownership.stale;
    const claimed = claims
      .filter(({ route }) => routeKey(route) === routeKey(from))
      .flatMap(({ file, route }) => rewrite(file, route.span, () => spellRoute(to)));
    const called = calls
      .filter(({ call }) => !call.described && call.login === undefined && !call.shared)
      .filter(({ call }) => {
        const path = call.path.startsWith(UNKNOWN_PART) ? call.path.slice(UNKNOWN_PART.length) : call.path;
        const [only, other] = matcher.match(call.method, path);
        return only === from && !other;
      })
      .flatMap(({ family, call }) => rewrite(family.file, call.span, (text) => respell(text, from.path, to.path)));
    return [...claimed, ...called];
  });
}

async function sourceMends(earlier: Workspace, workspace: Workspace): Promise<Mend[]> {
  const rewrite = rewriter(workspace);
  return (await loadMap(workspace)).families.flatMap(({ file, sources }) =>
    sources.map(({ text, span }) => {
      // A glob's fixed folder may move, and a line or a symbol may follow a file's name.
      const [, written = ''] = /^\/*(.*?)(?:\/?[^/]*[*?{].*|\/|(?<=\.\w+)(?:::?|#)[\w.:-]+)?$/.exec(text) ?? [];
      const path = cleanPath(written);
      const moved = path && whereMoved(earlier.tree, workspace.tree, path);
      return moved && !moved.includes('`') ? rewrite(file, span, (entry) => entry.replace(written, () => moved)) : [];
    }),
  );
}

/** Makes the edit that changes the text at a span of one line, where `change` knows how. */
function rewriter({
  tree,
}: Workspace): (file: string, span: Span, change: (text: string) => string | undefined) => Mend {
  const lineAt = lineReader(tree);
  return (file, span, change) => {
    const old =
      span.line === span.endLine && lineAt({ file, line: span.line })?.slice(span.column - 1, span.endColumn - 1);
    const text = old ? change(old) : undefined;
    return text === undefined || text === old ? [] : [{ file, span, text }];
  };
}
