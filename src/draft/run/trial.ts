// `draft --try` for one family. One server shows what works, a second what is stable, and a third replays the text.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { applyEdits, savedText } from '../../lint/edits.js';
import type { Family } from '../../map/model.js';
import { withScratch, type FamilyPlan, type ReplayContext } from '../../replay/context.js';
import { replayFamily } from '../../replay/family.js';
import { PRECONDITIONS } from '../../replay/identity.js';
import { needChecker } from '../../replay/needs.js';
import { makePlan } from '../../replay/plan.js';
import { replayRecipe } from '../../replay/recipe.js';
import { isBad, type RecipeResult } from '../../replay/results.js';
import { withSession, type Session } from '../../replay/session.js';
import { withTexts } from '../../repo/with-texts.js';
import { redactorFor } from '../../runtime/redact.js';
import { EnvironmentError } from '../../support/errors.js';
import type { Workspace } from '../../workspace/workspace.js';
import { isWrite, type Answer, type Call } from '../call.js';
import type { FamilyDraft, PlannedEntry } from '../family-draft.js';
import { bulletText, UNREVIEWED } from '../page/bullet.js';
import { rewriteEdits } from '../page/edits.js';
import { RECORDED, subjectOf, type Slot } from '../page/slots.js';
import { isLikelyBug } from '../plan/requests.js';
import { liveServer, ServerEnded } from './live-server.js';

const MAX_PLANS = 4;
/** After each write on the second server, so that what goes on in the background shows as a difference. */
const SETTLE_MS = 120;
export const ENDED_THE_SERVER = 'the server ended when it was called, which is likely a bug';

export class Trial {
  private readonly family: Family;

  constructor(
    private readonly workspace: Workspace,
    private readonly context: ReplayContext,
    private readonly draft: FamilyDraft,
  ) {
    this.family = draft.family;
  }

  /** The open drafts, each either proven or with its trouble. */
  async provePlanned(): Promise<PlannedEntry[]> {
    const unmet = await Promise.all(this.family.needs.map(({ text }) => needChecker(this.context)(text)));
    const obstacle = unmet.find((reason) => reason !== undefined);
    if (obstacle !== undefined) {
      return this.draft.open.map((slot) => ({
        ...slot,
        slot,
        subject: subjectOf(slot.aim),
        calls: [],
        trouble: obstacle,
      }));
    }
    const givenUp = new Map<string, string>();
    for (let plans = 1; ; plans++) {
      const entries = await this.explore(givenUp);
      const working = entries.filter(({ trouble }) => trouble === undefined);
      for (const entry of working) entry.isProven = true;
      const giveUp = (entry: PlannedEntry, trouble: string): void => {
        givenUp.set(entry.subject, trouble);
        Object.assign(entry, { trouble, isProven: false, calls: [] });
      };
      const broken = working.length === 0 ? undefined : ((await this.repeat(working)) ?? (await this.verify(entries)));
      if (!broken) return entries;
      giveUp(broken.entry, broken.trouble);
      if (plans < MAX_PLANS) continue;
      for (const entry of entries.filter(({ isProven }) => isProven))
        giveUp(entry, `${broken.entry.id} did not hold, and this was not tried without it`);
      return entries.filter(({ slot }) => slot).map((entry) => ({ ...entry, calls: [] }));
    }
  }

  /** The recorded drafts as they stand. Returns the family's text, and why each that stays a draft does. */
  async proveRecorded(slots: readonly Slot[]): Promise<{ text: string; troubles: Map<string, string> }> {
    const { tree } = this.workspace;
    const troubles = new Map<string, string>();
    const textNow = (): string => {
      const bullets = slots.map((slot) => {
        const isDraft = troubles.has(slot.id);
        const script = isDraft ? slot.script : slot.script.filter((line) => !line.startsWith('# Not proven'));
        return bulletText({
          ...slot,
          isDraft,
          script,
          subject: RECORDED,
          prose: [...slot.prose, ...(isDraft ? [] : [UNREVIEWED])],
        });
      });
      const before = this.family.recipes[this.family.recipes.indexOf(slots.at(-1)?.recipe as Slot['recipe']) + 1];
      const edits = rewriteEdits(tree, this.family, {
        replaced: slots.map(({ recipe }) => recipe),
        bullets,
        features: [],
        before,
      });
      return applyEdits(savedText(tree, this.family.file), edits);
    };
    for (let clean = 0; clean < 2 && troubles.size < slots.length; clean++) {
      const results = await this.replay(textNow());
      for (const { id } of slots.filter((slot) => !troubles.has(slot.id))) {
        const result = results.find(({ ids }) => ids.includes(id));
        if (result?.status === 'pass') continue;
        troubles.set(id, whyNot(result));
        clean = -1;
      }
    }
    return { text: textNow(), troubles };
  }

  private async explore(givenUp: Map<string, string>): Promise<PlannedEntry[]> {
    let subject = '';
    try {
      return await this.onFreshServer([], async (session) => {
        const entries = await this.draft.plan(
          liveServer(session, this.context.signal),
          givenUp,
          (aim) => (subject = subjectOf(aim)),
        );
        const { json } = redactorFor(session.run);
        return entries.map((entry) => ({
          ...entry,
          failed: entry.failed && { ...entry.failed, answer: json(entry.failed.answer) },
        }));
      });
    } catch (error) {
      if (!(error instanceof ServerEnded)) throw error;
      return this.explore(givenUp.set(subject, ENDED_THE_SERVER));
    }
  }

  /** Sends the calls to a second server, which has seen the recipes that will stand before them. */
  private repeat(entries: readonly PlannedEntry[]): Promise<{ entry: PlannedEntry; trouble: string } | undefined> {
    const { recipes } = this.family;
    const successor = this.draft.successorOf(entries);
    const earlier = recipes.slice(0, successor && recipes.indexOf(successor)).map((_, index) => index);
    return this.onFreshServer(earlier, async (session) => {
      const send = liveServer(session, this.context.signal);
      for (const entry of entries) {
        entry.again = new Map<Call, Answer>();
        for (const { call, answer } of entry.calls) {
          const second = await send(call).catch(ifServerEnded);
          if (!second) return { entry, trouble: ENDED_THE_SERVER };
          const remark = isLikelyBug(second) ? ', which is likely a bug' : '';
          if (second.status !== answer.status)
            return { entry, trouble: `one server answered ${answer.status}, and the next ${second.status}${remark}` };
          // A secret then differs from the first answer, and is not asserted.
          entry.again.set(call, redactorFor(session.run).json(second));
          if (isWrite(call)) await sleep(SETTLE_MS);
        }
      }
      return undefined;
    });
  }

  /** Replays the text. A recipe that fails gets another chance, asserting only on what was sent. */
  private async verify(
    entries: readonly PlannedEntry[],
  ): Promise<{ entry: PlannedEntry; trouble: string } | undefined> {
    const results = await this.replay(this.draft.textWith(entries));
    const proven = entries.filter(({ isProven }) => isProven);
    const resultOf = ({ id }: PlannedEntry): RecipeResult | undefined => results.find(({ ids }) => ids.includes(id));
    const failing = proven.filter((entry) => resultOf(entry)?.status !== 'pass');
    if (failing.some(({ again }) => again)) {
      for (const entry of failing) entry.again = undefined;
      return this.verify(entries);
    }
    if (failing[0]) return { entry: failing[0], trouble: whyNot(resultOf(failing[0])) };
    const harmed = results
      .slice(results.indexOf(resultOf(proven[0] as PlannedEntry) as RecipeResult))
      .find(({ status }) => isBad(status));
    const lastWrite = proven.findLast(({ calls }) => calls.some(({ call }) => isWrite(call)));
    return harmed && lastWrite && { entry: lastWrite, trouble: `${harmed.ids[0] ?? harmed.title} failed after it` };
  }

  private async replay(text: string): Promise<RecipeResult[]> {
    const workspace = {
      ...this.workspace,
      tree: withTexts(this.workspace.tree, new Map([[this.family.file, text]]), this.workspace.git),
    };
    const plan = await this.planOf(workspace);
    const { steps, error } = await withScratch((folder) => replayFamily(this.context, plan, join(folder, 'evidence')));
    this.context.signal.throwIfAborted();
    if (error !== undefined) throw new EnvironmentError(error);
    return [...steps.values()].map(({ result }) => result);
  }

  private async planOf(workspace: Workspace): Promise<FamilyPlan> {
    const { plans } = await makePlan(workspace, { selectors: [this.family.file] }, needChecker(this.context));
    return plans[0] as FamilyPlan;
  }

  /** Runs the preconditions, and those of the recipes `earlier` that can run, before `work`. */
  private async onFreshServer<T>(earlier: readonly number[], work: (session: Session) => Promise<T>): Promise<T> {
    const { context, family } = this;
    const plan = await this.planOf(this.workspace);
    const runnable = plan.steps.filter(({ index, blocked }) => blocked === undefined && earlier.includes(index));
    return withScratch((folder) =>
      withSession(context, family, join(folder, 'evidence'), async (session) => {
        if (family.preconditions.length > 0) {
          const { result } = await replayRecipe(context, session, plan, PRECONDITIONS);
          if (result.status === 'fail')
            throw new EnvironmentError(`the preconditions of ${family.id} fail: ${whyNot(result)}`);
        }
        for (const { index } of runnable) await replayRecipe(context, session, plan, index);
        return work(session);
      }),
    );
  }
}

function ifServerEnded(error: unknown): undefined {
  if (error instanceof ServerEnded) return undefined;
  throw error;
}

function whyNot(result: RecipeResult | undefined): string {
  const { failure, reason } = result ?? {};
  if (!failure) return reason ?? 'it did not run';
  const { message, expected, actual } = failure;
  return `its replay failed: ${expected === undefined ? message : `expected ${expected}, got ${actual}`}`.slice(0, 160);
}
