import { getOrCreate } from '../../support/collections.js';
import { memberName, type Outline, type Unit } from '../../source/symbols/model.js';
import { innerTerm, type Term } from '../../source/symbols/terms.js';
import type { ServerFile } from './files.js';

/** Something about one name that code in other files can depend on. */
interface Fact {
  name: string;
  /** What it says, in terms that lead on to other names. */
  terms: string;
  /** A change to it is felt by code that does not mention the name. */
  farReaching?: boolean;
}

/**
 * Says which terms of unedited files may lead elsewhere in `after` than in `before`: those that mention a name whose
 * declaration changed, and (`isEmpty` aside) those that take in a whole module or class. Undefined when any may.
 */
export function movedNames(
  before: readonly ServerFile[],
  after: readonly ServerFile[],
): { isEmpty: boolean; mentionedIn(terms: readonly Term[]): boolean } | undefined {
  if (before.length !== after.length) return undefined;
  const earlier = new Map(before.map((file) => [file.path, file]));
  const moved: Fact[] = [];
  for (const file of after) {
    const old = earlier.get(file.path);
    if (old === file) continue;
    if (!old || importsLeadElsewhere(old, file)) return undefined;
    if (old.version === file.version) continue;
    const [was, is] = [factsOf(old), factsOf(file)];
    moved.push(...missingFrom(was, is), ...missingFrom(is, was));
  }
  if (moved.length === 0) return { isEmpty: true, mentionedIn: () => false };
  if (moved.some(({ farReaching }) => farReaching)) return undefined;

  // A name whose declaration mentions a moved name has moved too.
  const names = new Set(moved.map(({ name }) => name));
  const facts = after.flatMap(factsOf);
  for (;;) {
    const mention = mentionOf(names);
    const next = facts.filter(({ terms }) => mention.test(terms));
    if (next.some(({ farReaching }) => farReaching)) return undefined;
    if (next.every(({ name }) => names.has(name)))
      return { isEmpty: false, mentionedIn: (terms) => terms.some((term) => mention.test(term)) };
    for (const { name } of next) names.add(name);
  }
}

function mentionOf(names: ReadonlySet<string>): RegExp {
  return new RegExp(`(^|\\|)(${[...names].map((name) => name.replace(/\W/g, '\\$&')).join('|')})(\\||$)`);
}

function missingFrom(facts: readonly Fact[], others: readonly Fact[]): Fact[] {
  const keyOf = ({ name, terms }: Fact): string => `${name} ${terms}`;
  const known = new Set(others.map(keyOf));
  return facts.filter((fact) => !known.has(keyOf(fact)));
}

function importsLeadElsewhere(old: ServerFile, file: ServerFile): boolean {
  const earlier = new Map(old.imports);
  return file.imports.some(
    ([specifier, target]) =>
      earlier.has(specifier) && JSON.stringify(earlier.get(specifier)) !== JSON.stringify(target),
  );
}

const knownFacts = new WeakMap<Outline, Fact[]>();

function factsOf({ outline }: ServerFile): Fact[] {
  return getOrCreate(knownFacts, outline, () => listFacts(outline));
}

function listFacts({ units, exports, stars }: Outline): Fact[] {
  const facts: Fact[] = exports.map(([name, terms]) => ({
    name,
    terms,
    farReaching: name === 'default' || name === 'exports',
  }));
  facts.push({ name: '*', terms: stars.join(' '), farReaching: true });
  const returned = new Set(units.map(({ type }) => type));
  const counts = new Map<string, number>();
  for (const unit of units) {
    if (unit.model !== undefined) facts.push({ name: unit.model, terms: `model ${unit.name}`, farReaching: true });
    if (['site', 'effect', 'listing'].includes(unit.kind)) continue;
    const owner = unit.owner === undefined ? undefined : (units[unit.owner] as Unit);
    // What has no name is mentioned by the type of the code that returns it.
    const name = owner ? memberName(unit, owner) : unit.id === undefined ? unit.name : innerTerm(unit.id);
    const isSeen = unit.id === undefined || returned.has(name);
    counts.set(unit.name, (counts.get(unit.name) ?? 0) + 1);
    // A variable may be an alias of the types that it names.
    const said = [
      `${unit.kind} ${unit.name} ${counts.get(unit.name)}`,
      unit.type,
      unit.token,
      unit.made,
      unit.usesReceiver,
      unit.bare,
      Boolean(unit.decorators?.length),
      ...(unit.kind === 'value' ? [unit.text, unit.active, ...unit.refs] : []),
    ];
    if (unit.kind === 'provider') facts.push({ name: unit.name, terms: said.join('|'), farReaching: true });
    else if (isSeen) facts.push({ name, terms: said.join('|'), farReaching: /^__\w+__$/.test(name) });
    if (unit.kind === 'class' || unit.required) {
      const header = [
        `${unit.name} ${unit.decorators !== undefined}`,
        ...(unit.bases ?? []),
        ...(unit.implements ?? []),
      ];
      facts.push({ name, terms: header.join('|'), farReaching: header.length > 1 });
    }
    for (const member of unit.required ?? []) facts.push({ name: member, terms: `required by ${unit.name}` });
    for (const [field, type] of unit.fields ?? []) facts.push({ name: field, terms: `field ${unit.name}|${type}` });
  }
  return facts;
}
