// Planned calls as the recipes of one family, with their variables and `Requires:` lines.
import { getOrCreate, unique, uniqueBy } from '../../support/collections.js';
import { printable } from '../../support/text.js';
import {
  capturesUsedBy,
  isWrite,
  sentBy,
  Upload,
  type Answer,
  type Call,
  type Captured,
  type Done,
  type Word,
} from '../call.js';
import { Asserter, type Assertion } from '../checks.js';
import { argumentsOf, shellWord, uploadCommand } from '../command.js';
import { capitalsOf, freeName } from '../names.js';
import { nounOf } from '../plan/resources.js';
import { stubCommand } from '../stub.js';
import { bulletText, UNREVIEWED } from './bullet.js';
import type { Feature } from './edits.js';
import type { Slot } from './slots.js';

/** One recipe that is to be written. */
export interface Entry {
  id: string;
  label: string;
  subject: string;
  /** The draft that it replaces, or else its new sub-feature. */
  slot?: Slot;
  feature?: Feature;
  calls: Done[];
  /** What a second server answered. */
  again?: Map<Call, Answer>;
  isProven?: boolean;
  /** Why it stays a draft. Nothing builds on such a recipe. */
  trouble?: string;
}

const WIDTH = 110;
/** Bash and the programs that a recipe starts read these. */
const RESERVED = ['PATH', 'HOME', 'USER', 'UID', 'PWD', 'PORT', 'GROUPS', 'HOSTNAME', 'LANG', 'SHELL', 'TERM'];

/** `keptText` is the rest of the family's shell, whose variables stay its own. */
export function recipeTexts(entries: readonly Entry[], keptText: string, harness: string): string[] {
  const captures = entries.flatMap(({ calls }) => calls.flatMap(({ call }) => capturesUsedBy(call)));
  const nameOf = variableNames(new Set([...RESERVED, ...(keptText.match(/\b[A-Z][A-Z\d_]*\b/g) ?? [])]));
  const asserter = new Asserter();
  let lastWrite: Entry | undefined;

  return entries.map((entry) => {
    const { calls, slot, trouble, isProven = false } = entry;
    const uploads = calls.flatMap(({ call }) => sentBy(call).filter((value) => value instanceof Upload));
    const commands = calls.flatMap((done) => {
      const kept = uniqueBy(
        captures.filter(({ call }) => call === done.call),
        ({ field }) => field,
      );
      return commandLines(harness, done.call, asserter.assertionsFor(done, entry.again?.get(done.call)), kept, nameOf);
    });
    const sources = calls.flatMap(({ call }) => [
      ...capturesUsedBy(call).map((captured) => captured.call),
      call.credentials.session,
    ]);
    const suppliers = entries.filter(
      (other) => other !== entry && other.calls.some(({ call }) => sources.includes(call)),
    );
    // Each write requires the one before it, so a recipe that is replayed alone meets the state that it was drafted on.
    const requires = unique([...suppliers, ...(lastWrite && calls.length > 0 ? [lastWrite] : [])]).map(({ id }) => id);
    if (trouble === undefined && calls.some(({ call }) => isWrite(call))) lastWrite = entry;
    const script = [
      ...(trouble === undefined ? [] : [`# Not proven: ${printable(trouble).replace(/\s+/g, ' ')}.`]),
      ...unique(uploads.map(uploadCommand)),
      ...(calls.length > 0 ? commands : slot?.aim ? [stubCommand(slot.aim.route, [], harness)] : []),
    ];
    const prose = [...(slot?.prose ?? []), ...(isProven ? [UNREVIEWED] : [])];
    return bulletText({ label: entry.label, subject: entry.subject, isDraft: !isProven, prose, requires, script });
  });
}

/** `PET_ID`, and `PET_ID_2` for the next pet. */
function variableNames(taken: Set<string>): (captured: Captured) => string {
  const names = new Map<Call, Map<string, string>>();
  return ({ call, field }) =>
    getOrCreate(
      getOrCreate(names, call, () => new Map<string, string>()),
      field,
      () => {
        const key = capitalsOf(field.split('.').at(-1) ?? '') || 'ID';
        const noun = capitalsOf(nounOf(call.route.path));
        const name = key.includes('_') || key === 'TOKEN' || noun === '' ? key : `${noun}_${key}`;
        return freeName(name.replace(/^(?=\d|BASH|FEATUREMAP_|LD_|NODE_)/, 'THE_'), taken, '_');
      },
    );
}

function commandLines(
  harness: string,
  call: Call,
  assertions: Assertion[],
  kept: Captured[],
  nameOf: (captured: Captured) => string,
): string[] {
  const [only] = kept.length === 1 ? kept : [];
  const output = only ? [['--field', only.field]] : kept.map((one) => ['--capture', `${nameOf(one)}=${one.field}`]);
  const groups: Word[][] = [
    ...argumentsOf(call),
    ...[...assertions, ...output].map((words) => words.map((word) => [word])),
  ];
  const [opening, closing] = only ? [`${nameOf(only)}=$(`, ')'] : kept.length > 1 ? ['eval "$(', ')"'] : ['', ''];
  const lines = [`${opening}${harness}`];
  for (const [index, group] of groups.entries()) {
    const text = group.map((word) => shellWord(word, nameOf)).join(' ');
    const line = lines.pop() as string;
    lines.push(
      ...(index === 0 || line.length + text.length < WIDTH ? [`${line} ${text}`] : [`${line} \\`, `  ${text}`]),
    );
  }
  return [...lines.slice(0, -1), `${lines.at(-1)}${closing}`];
}
