import type { Citation } from '../map/citation.js';
import { loadCitations } from '../map/load.js';
import { isScripted, type Family } from '../map/model.js';
import { nameOf } from '../repo/paths.js';
import { readSourceIfSmall } from '../repo/tree.js';
import { getOrCreate, uniqueBy } from '../support/collections.js';
import { nearest } from '../support/suggest.js';
import type { Workspace } from '../workspace/workspace.js';
import { PathJudge } from './dead-paths.js';
import { versionsDescribed } from './history.js';
import type { Death, Inquiry } from './inquiry.js';
import { InterfaceWords, testIdsDeclaredIn } from './interface-words.js';
import { loadTasks, tasksNamed } from './tasks.js';

export interface DeadReference extends Death {
  family: Family;
  citation: Citation;
}

/**
 * What the families cite and the repository lacks, each once in a family. A citation is dead if it surely names
 * something of the repository, or if it did name something when the map was written.
 */
export async function findDeadReferences(workspace: Workspace): Promise<DeadReference[]> {
  const cited = await loadCitations(workspace);
  const all = [...cited.values()].flat();
  const paths = new PathJudge(workspace, all);
  const testIds = all.filter(({ kind }) => kind === 'testId');
  const known = new Map<Workspace, InterfaceWords>();
  const wordsIn = (version: Workspace): InterfaceWords =>
    getOrCreate(known, version, () => new InterfaceWords(version, testIds));
  const judge = async (inquiry: Inquiry): Promise<Death | undefined> => {
    const { kind } = inquiry.citation;
    if (kind === 'path' || kind === 'link') return paths.judge(inquiry);
    if (kind === 'script' || kind === 'target') return judgeTask(workspace, kind, inquiry);
    return kind === 'testId' ? judgeTestId(workspace, wordsIn, inquiry) : undefined;
  };

  const dead: DeadReference[] = [];
  for (const [family, citations] of cited) {
    const earlier = async (isDead: boolean): Promise<Workspace[]> =>
      isDead || !isScripted(family) ? versionsDescribed(workspace) : [];
    const asked = citations.filter(({ firm }) => firm || !isScripted(family));
    for (const citation of uniqueBy(asked, (one) => JSON.stringify({ ...one, span: undefined }))) {
      const death = await judge({ citation, citing: family.file, scripted: isScripted(family), earlier });
      if (death) dead.push({ family, citation, ...death });
    }
  }
  return uniqueBy(dead, ({ family, citation: { text, line, anchor } }) => [family.file, text, line, anchor].join('\0'));
}

async function judgeTask(
  workspace: Workspace,
  kind: 'script' | 'target',
  { citation, earlier }: Inquiry,
): Promise<Death | undefined> {
  const tasks = loadTasks(workspace)[kind];
  if (tasksNamed(tasks, citation).length > 0) return undefined;
  const { text } = citation;
  const isSure = citation.firm && tasks.length > 0 && !(kind === 'script' && isDependency(workspace, text));
  const [old] = (await earlier(isSure)).flatMap((version) => tasksNamed(loadTasks(version)[kind], citation));
  if (!old && !isSure) return undefined;
  const sameCommand = tasks.find(({ command }) => command !== '' && command === old?.command);
  return {
    fault:
      kind === 'script'
        ? `runs the script ${text}, which no package.json has`
        : `runs the target ${text}, which no Makefile or justfile has`,
    successor:
      sameCommand?.name ??
      nearest(
        text,
        tasks.map(({ name }) => name),
      ),
  };
}

/** `yarn run`, `pnpm run` and `bun run` also start an installed program, which is mostly named like its package. */
function isDependency({ tree }: Workspace, name: string): boolean {
  const manifests = tree.list().filter((file) => nameOf(file) === 'package.json');
  return manifests.some((file) => readSourceIfSmall(tree, file).includes(`"${name === 'tsc' ? 'typescript' : name}":`));
}

async function judgeTestId(
  workspace: Workspace,
  wordsIn: (version: Workspace) => InterfaceWords,
  { citation, earlier }: Inquiry,
): Promise<Death | undefined> {
  const { text, firm } = citation;
  const now = wordsIn(workspace);
  if (now.filesWith(citation).length > 0) return undefined;
  const elsewhere = [...now.filesSpelling(text), ...now.filesComputing(citation)];
  const isSure = firm && elsewhere.length === 0;
  for (const version of await earlier(isSure)) {
    const files = wordsIn(version).filesWith(citation);
    // It may have gone into a constant or a template, but not into one that was there all along.
    const before = [...wordsIn(version).filesSpelling(text), ...wordsIn(version).filesComputing(citation)];
    if (files.length === 0 || elsewhere.some((file) => files.includes(file) || !before.includes(file))) continue;
    const idsIn = ({ tree }: Workspace): string[] =>
      files.flatMap((file) => testIdsDeclaredIn(readSourceIfSmall(tree, file)));
    const added = idsIn(workspace).filter((id) => !idsIn(version).includes(id));
    return { fault: testIdFault(citation), successor: added.length === 1 ? added[0] : nearest(text, added) };
  }
  return isSure ? { fault: testIdFault(citation), successor: nearest(text, now.declaredIds()) } : undefined;
}

function testIdFault({ text, partial }: Citation): string {
  return `cites the test id ${text}${partial ? '…' : ''}, which the source does not have`;
}
