import type { Machine } from '../../evaluate/machine.js';
import { Native, record, UNKNOWN, type Closure } from '../../evaluate/values.js';
import { findAll } from '../../syntax/walk.js';

const METHODS = ['get', 'post', 'put', 'patch', 'delete'];
const REFUSAL = /405|not_?allowed/i;

/**
 * The methods for which a project's own decorator calls its view, where it answers 405 to others. The wrapper is run
 * for each, with a stand-in for the view. Undefined where it refuses none.
 */
export function methodsLetThrough(machine: Machine, wrapper: Closure): string[] | undefined {
  const view = machine.peek(wrapper.wraps);
  if (view === undefined || !mayRefuse(wrapper)) return undefined;
  const [name] = [...wrapper.scope.entries].find(([, value]) => machine.peek(value) === view) ?? [];
  if (name === undefined) return undefined;

  const reachesView = (method: string): boolean => {
    let isReached = false;
    const standIn = new Native(() => {
      isReached = true;
      return UNKNOWN;
    });
    const request = Object.assign(record({ method: method.toUpperCase() }), { open: true });
    // An attempt's writes are undone.
    machine.branches.attempt({}, true, () => {
      machine.branches.write(wrapper.scope, name, standIn);
      machine.force(machine.call(wrapper, [request], { site: machine.place }));
    });
    return isReached;
  };
  const allowed = METHODS.filter(reachesView);
  return allowed.length > 0 && !reachesView('other') ? allowed : undefined;
}

function mayRefuse({ node: { body } }: Closure): boolean {
  const names = [...findAll(body, 'member'), ...findAll(body, 'name')].map(({ name }) => name);
  const refuses =
    names.some((name) => REFUSAL.test(name)) || findAll(body, 'literal').some(({ value }) => value === 405);
  return refuses && names.includes('method');
}
