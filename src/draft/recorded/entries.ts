import type { Route } from '../../routes/route.js';
import { routeKey } from '../../routes/route.js';
import { capturesUsedBy, isSuccess, type Done } from '../call.js';
import type { FamilyDraft } from '../family-draft.js';
import { freeName } from '../names.js';
import { labelFor, routeCode } from '../page/bullet.js';
import { takenIds } from '../page/edits.js';
import type { Entry } from '../page/recipes.js';
import { RECORDED } from '../page/slots.js';
import { isLikelyBug } from '../plan/requests.js';
import { featureName } from '../stub.js';

/** A recipe for each call to one of the family's routes. It starts with the other families' calls that it needs. */
export function recordedEntries(
  draft: FamilyDraft,
  recording: readonly Done[],
  owns: (route: Route) => boolean,
): (Entry & { failed?: Done })[] {
  const { family } = draft;
  const taken = takenIds(family);
  const free = new Set(draft.open.filter(({ aim }) => aim.purpose === 'success'));
  const written = new Set<Done>();
  const withNeeds = (done: Done): Done[] => {
    if (written.has(done)) return [];
    written.add(done);
    const sources = [...capturesUsedBy(done.call).map(({ call }) => call), done.call.credentials.session];
    return [...recording.filter(({ call }) => sources.includes(call)).flatMap(withNeeds), done];
  };

  return recording
    .filter(({ call }) => owns(call.route))
    .map((done) => {
      const { call, answer } = done;
      const isBug = isLikelyBug(answer);
      const calls = withNeeds(done).map((one) =>
        one === done && isBug ? { call, answer: { status: 200, expect: '2xx' } } : one,
      );
      const outcome = isBug ? { failed: done, trouble: `it answered ${answer.status}, which is likely a bug` } : {};
      const isRefusal = !isSuccess(answer) && !isBug;
      const slot = isRefusal ? undefined : [...free].find(({ aim }) => routeKey(aim.route) === routeKey(call.route));
      if (slot) free.delete(slot);
      const name = `${featureName(call.route, family.routes)}${isRefusal ? `-${answer.status}` : ''}`;
      const id = slot?.id ?? freeName(`${family.id}.${name}`, taken);
      const feature = { id, description: `${routeCode(call.route)} answers${isRefusal ? ` ${answer.status}` : ''}.` };
      const head = slot
        ? { label: slot.label, slot }
        : { label: labelFor(`Call ${routeCode(call.route)}`, id), feature };
      return { id, subject: RECORDED, calls, ...head, ...outcome };
    });
}
