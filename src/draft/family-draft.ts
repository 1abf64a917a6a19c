// One family that is being drafted: its open drafts, their plan, and the text that comes of it.
import { applyEdits, savedText } from '../lint/edits.js';
import type { Family, Recipe } from '../map/model.js';
import type { MatchedCall } from '../project/calls.js';
import type { Tree } from '../repo/tree.js';
import { isHttp } from '../routes/kinds.js';
import type { Route } from '../routes/route.js';
import { groupBy } from '../support/collections.js';
import { isFields, isSuccess, type Done } from './call.js';
import { freeName } from './names.js';
import { labelFor, routeCode, UNREVIEWED } from './page/bullet.js';
import { rewriteEdits, takenIds } from './page/edits.js';
import { recipeTexts, type Entry } from './page/recipes.js';
import { readDrafts, subjectOf, type Drafts, type Slot } from './page/slots.js';
import { NOT_SENT, Planner, type Aim } from './plan/planner.js';
import { isLikelyBug, type Known, type Send } from './plan/requests.js';
import { finality, logsIn, nounOf, type Resources } from './plan/resources.js';
import { harnessOf } from './stub.js';

/** What all families of a draft share. */
export interface Server extends Omit<Known, 'serial'> {
  resources: Resources;
  /** The config gives the server a key, which every call sends. */
  hasKey: boolean;
}

export interface PlannedEntry extends Entry {
  aim: Aim;
  /** The call that went wrong, with what it was answered. */
  failed?: Done;
}

const REFUSALS = {
  'bad body': {
    how: 'with a bad body',
    description: 'refuses a bad body.',
    statuses: /^4(00|22|xx)/i,
    expect: '400,422',
  },
  'no login': {
    how: 'with no login',
    description: 'refuses a caller who is not logged in.',
    statuses: /^40[13]/,
    expect: '401,403',
  },
};

export class FamilyDraft {
  readonly drafts: Drafts;
  readonly known: Known;
  private readonly keptText: string;

  constructor(
    private readonly tree: Tree,
    readonly family: Family,
    private readonly server: Server,
    /** Those that its recipes make today. */
    private readonly calls: readonly MatchedCall[],
  ) {
    this.drafts = readDrafts(tree, family, server.resources.routes);
    const kept = family.recipes.filter((recipe) => !this.open.some((slot) => slot.recipe === recipe));
    this.keptText = [...family.preconditions, ...kept.flatMap(({ blocks }) => blocks)]
      .map(({ code }) => code)
      .join('\n');
    const serials = [...this.keptText.matchAll(/sample[a-z-]*(\d{1,6})\b/gi)].map(([, digits]) => Number(digits));
    this.known = { ...server, serial: Math.max(0, ...serials) + 1 };
  }

  /** The drafts that are to be planned. */
  get open(): (Slot & { aim: Aim })[] {
    return this.drafts.slots.filter((slot): slot is Slot & { aim: Aim } => slot.aim !== undefined);
  }

  /** `givenUp` has the reason for each subject that is not to be tried again. `onAim` hears what is tried next. */
  async plan(send: Send, givenUp = new Map<string, string>(), onAim?: (aim: Aim) => void): Promise<PlannedEntry[]> {
    const { resources } = this.server;
    const planner = new Planner(send, resources, this.known);
    const entries: PlannedEntry[] = [];
    const add = async (aim: Aim, head: Pick<Entry, 'id' | 'label' | 'slot' | 'feature'>): Promise<void> => {
      const subject = subjectOf(aim);
      const entry = { ...head, aim, subject };
      if (givenUp.has(subject)) return void entries.push({ ...entry, calls: [], trouble: givenUp.get(subject) });
      onAim?.(aim);
      const { calls, failed } = await planner.plan(aim);
      const written = calls.map((done) => (done === failed ? this.asWanted(done, aim) : done));
      entries.push({ ...entry, calls: written, failed, trouble: failed && troubleOf(failed, aim) });
    };
    const slots = this.open.sort((a, b) => resources.compare(a.aim.route, b.aim.route));
    const addSlots = async (fits: (aim: Aim) => boolean): Promise<void> => {
      for (const slot of slots.filter(({ aim }) => fits(aim)))
        await add(slot.aim, { id: slot.id, label: slot.label, slot });
    };

    await addSlots(({ route, purpose }) => purpose === 'success' && finality(route) === 0);
    await addSlots(({ purpose }) => purpose !== 'success');
    const taken = takenIds(this.family);
    for (const aim of this.newRefusals(entries)) await add(aim, this.refusalHead(aim, taken));
    await addSlots(({ route, purpose }) => purpose === 'success' && finality(route) > 0);
    // A refusal that was our own idea is worth a recipe only where it holds, or shows a bug.
    return entries.filter(
      ({ slot, trouble, failed }) => slot || trouble === undefined || (failed && isLikelyBug(failed.answer)),
    );
  }

  /** The first of the other recipes that must come after the entries. */
  successorOf(entries: readonly Entry[]): Recipe | undefined {
    const replaced = entries.flatMap(({ slot }) => slot?.recipe ?? []);
    const ids = entries.map(({ id }) => id);
    const lines = savedText(this.tree, this.family.file).split(/\r\n?|\n/);
    const endsLogin = (recipe: Recipe): boolean =>
      lines.slice(recipe.span.line, recipe.endLine).some((line) => line.trim() === UNREVIEWED) &&
      this.calls.some((made) => made.recipe === recipe && made.routes.some((route) => finality(route) > 0));
    return this.family.recipes.find(
      (recipe) =>
        !replaced.includes(recipe) && (recipe.requires.some(({ text }) => ids.includes(text)) || endsLogin(recipe)),
    );
  }

  /** The family's file, with these recipes in place of their drafts. */
  textWith(entries: readonly Entry[]): string {
    const { tree, family } = this;
    const edits = rewriteEdits(tree, family, {
      replaced: entries.flatMap(({ slot }) => slot?.recipe ?? []),
      bullets: recipeTexts(entries, this.keptText, harnessOf(family)),
      features: entries.flatMap(({ feature }) => feature ?? []),
      before: this.successorOf(entries),
    });
    return applyEdits(savedText(tree, family.file), edits);
  }

  /** A draft says what should happen, and never what went wrong. */
  private asWanted({ call }: Done, { purpose }: Aim): Done {
    if (!isHttp(call.route)) return { call, answer: { status: 101 } };
    const expect =
      purpose === 'success' ? String(this.known.shapeOf(call.route).status ?? '2xx') : REFUSALS[purpose].expect;
    return { call, answer: { status: 200, expect } };
  }

  /** For each resource, one of each kind that no recipe has yet. */
  private newRefusals(entries: readonly PlannedEntry[]): Aim[] {
    const { resources, hasKey } = this.server;
    const worked = entries
      .filter(({ aim, trouble }) => aim.purpose === 'success' && trouble === undefined && isHttp(aim.route))
      .flatMap(({ aim, calls }) => calls.findLast(({ call }) => call.route === aim.route)?.call ?? []);
    return [...groupBy(worked, ({ route }) => resources.rootOf(route))].flatMap(([root, calls]) => {
      const candidates = {
        'bad body': calls.find(({ body }) => isFields(body) && Object.keys(body).length > 0),
        'no login': calls.find(({ route, credentials: { as, bearer } }) => as ?? bearer ?? (hasKey && !logsIn(route))),
      };
      return (['bad body', 'no login'] as const).flatMap((purpose) => {
        const isWritten = this.calls.some(
          ({ call: { expects = [] }, routes }) =>
            expects.some((status) => REFUSALS[purpose].statuses.test(status)) &&
            routes.some((route) => resources.rootOf(route) === root),
        );
        const isOpen = this.open.some(({ aim }) => aim.purpose === purpose && resources.rootOf(aim.route) === root);
        const route = candidates[purpose]?.route;
        return route && !isWritten && !isOpen ? { route, purpose } : [];
      });
    });
  }

  private refusalHead({ route, purpose }: Aim, taken: Set<string>): Pick<Entry, 'id' | 'label' | 'feature'> {
    const { how, description } = REFUSALS[purpose as keyof typeof REFUSALS];
    const name = purpose.replace(' ', '-');
    const plain = `${this.family.id}.${name}`;
    const id = freeName(taken.has(plain) ? `${plain}-${nounOf(route.path)}`.replace(/-$/, '') : plain, taken);
    return {
      id,
      label: labelFor(`Call ${routeCode(route)} ${how}`, id),
      feature: { id, description: `${routeCode(route)} ${description}` },
    };
  }
}

function troubleOf({ call, answer }: Done, { route, purpose }: { route: Route; purpose: Aim['purpose'] }): string {
  const who = call.route === route ? 'it' : 'the call that reads it back';
  if (answer.status === NOT_SENT)
    return purpose === 'success' ? 'no request made anything to delete' : 'it takes no body';
  if (answer.isClosed) return 'the server closed the socket at once';
  if (answer.status === 0) return `${who} gave no answer`;
  if (isLikelyBug(answer)) return `${who} answered ${answer.status}, which is likely a bug`;
  return `${who} answered ${answer.status}${isSuccess(answer) ? ', and refused nothing' : ''}`;
}
