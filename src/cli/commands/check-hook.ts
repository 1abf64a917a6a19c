import type { Affected } from '../../impact/affected.js';
import { renderCheck, renderFindings } from '../../report/findings.js';
import { cannotTell } from '../../report/outside-files.js';
import { checkCommit } from '../../review/hook/commit.js';
import { affectedInTime } from '../../review/hook/reach.js';
import type { Review } from '../../review/model.js';
import { selectionOf, selectionWords } from '../../review/selection.js';
import { touchedFamilies } from '../../review/touched.js';
import { UsageError } from '../../support/errors.js';
import { count, listOf, shellQuote } from '../../support/text.js';
import type { Base } from '../../workspace/base.js';
import type { Workspace } from '../../workspace/workspace.js';
import { customRules } from '../custom-rules.js';
import { print, style } from '../output.js';
import type { CheckFlags } from './check.js';

const MAX_NAMED = 8;

/** `check --staged --new --hook`: quiet unless the commit adds a finding. */
export async function runCommitCheck(flags: CheckFlags): Promise<void> {
  if (!flags.staged || !flags.new || flags.format !== 'text') {
    throw new UsageError('--hook goes with --staged and --new, and prints text', 'pass --staged --new --hook');
  }
  const { C: cwd, config, map, entry, cache, all } = flags;
  const outcome = await checkCommit({ cwd, config, map, entry, cache }, await customRules(flags));
  if ('unreadable' in outcome) {
    const cause = outcome.unreadable.message.replace(/\s+/g, ' ');
    return print(`featuremap: ${style.yellow('not checked')}, as before this commit: ${style.plain(cause)}`);
  }
  const { workspace, base, result } = outcome;
  if (!result.ok) {
    process.exitCode = 1;
    const next = 'featuremap refused the commit: mend and stage the files, or pass --no-verify to git';
    return print([...renderCheck(result, workspace.tree, style, { all }), next]);
  }
  const { errors } = result.preexisting;
  const reach = base ? await reachOf(workspace, base, flags) : '';
  print([
    ...renderFindings(result.findings, workspace.tree, style, { all }),
    ...(errors > 0
      ? [`featuremap: ${count(errors, 'error')} from before this commit; \`featuremap check\` lists all`]
      : []),
    `featuremap: ${style.green('ok')}${style.plain(reach)}`,
  ]);
}

async function reachOf(workspace: Workspace, base: Base, { footprints }: CheckFlags): Promise<string> {
  const affected = await affectedInTime(workspace, base, { footprints });
  if (affected)
    return touches(await touchedFamilies(workspace, base, affected), affected.total) + uncoveredBy(affected);
  if (base.commit === undefined) return ', touches every family';
  // Not --staged, which has nothing to show once the commit is made.
  const words = ['affected', '--base', base.commit.slice(0, 12), ...selectionWords(selectionOf(workspace))];
  const command = `featuremap ${words.map(shellQuote).join(' ')}`;
  return `; cannot tell yet which families it touches, with much of the server unread: run \`${command}\``;
}

function touches({ families, unplaced }: Pick<Review, 'families' | 'unplaced'>, mapped: number): string {
  const ids = families.map(({ id }) => id);
  if (unplaced) return `${ids.length > 0 ? touches({ families }, mapped) : ''}, ${cannotTell(unplaced)}`;
  if (ids.length === 0) return ', touches no family';
  if (ids.length <= MAX_NAMED) return `, touches ${ids.join(', ')}`;
  if (ids.length === mapped) return `, touches all ${mapped} families`;
  return `, touches ${ids.slice(0, MAX_NAMED).join(', ')} and ${ids.length - MAX_NAMED} more`;
}

function uncoveredBy({ uncovered }: Affected): string {
  return uncovered.length === 0 ? '' : `; no family covers the changed ${listOf(uncovered)}`;
}
