import { expect, test } from 'vitest';
import { Captured, type Answer, type Call } from '../../src/draft/call.js';
import { recipeTexts } from '../../src/draft/page/recipes.js';
import { Planner } from '../../src/draft/plan/planner.js';
import { Resources } from '../../src/draft/plan/resources.js';

type Handler = (ids: number[], body: object) => unknown;
const NOT_FOUND = Symbol('404');

/** Each route's commands, drafted against handlers in memory. `open` gives those of a fresh server. */
async function drafted(open: () => Record<string, Handler>) {
  const connect = () => {
    const handlers = open();
    const answers = new Map<Call, Answer>();
    return async (call: Call): Promise<Answer> => {
      const ids = call.params.map((one) => (one instanceof Captured ? answers.get(one.call).body[one.field] : one));
      const body = handlers[`${call.route.method} ${call.route.path}`](ids, call.body as object);
      answers.set(call, body === NOT_FOUND ? { status: 404 } : { status: 200, body: structuredClone(body) });
      return answers.get(call);
    };
  };
  const routes = Object.keys(open()).map((key) => ({ method: key.split(' ')[0], path: key.split(' ')[1] }));
  const resources = new Resources(routes);
  const planner = new Planner(connect(), resources, {
    shapeOf: () => ({ needsLogin: true, body: { fields: { name: { type: 'string' } }, optional: true } }),
    identities: ['ann'],
    accounts: [],
    serial: 1,
  });
  const second = connect();
  const entries = [];
  for (const route of routes.toSorted((a, b) => resources.compare(a, b))) {
    const { calls, failed } = await planner.plan({ route, purpose: 'success' });
    const again = new Map<Call, Answer>();
    for (const { call } of failed ? [] : calls) again.set(call, await second(call));
    const subject = `${route.method} ${route.path}`;
    entries.push({ id: subject, label: subject, subject, calls, again, isProven: !failed });
  }
  return recipeTexts(entries, '', 'featuremap').map((text) =>
    text
      .replace(/\\\n */g, '')
      .split('\n')
      .filter((line) => line.includes('featuremap api'))
      .map((line) => line.trim().replace(/featuremap api | --as ann --expect 200| --expect 200/g, '')),
  );
}

/** The handlers of a list of things. */
function store(things = []) {
  let last = things.length;
  const withThing = (act) => (ids, body) => {
    const thing = things.find(({ id }) => id === ids.at(-1));
    return thing ? act(thing, body) : NOT_FOUND;
  };
  return {
    things,
    list: () => things,
    add: (_, body) => ({ id: things[things.push({ id: ++last, ...body }) - 1].id }),
    change: withThing((thing, body) => Object.assign(thing, body) && {}),
    remove: withThing((thing) => things.splice(things.indexOf(thing), 1) && {}),
  };
}

const named = (serial: number) => `--as ann --json '{"name": "sample-name-${serial}"}'`;

test('a thing that no GET reads by itself is seen to change and to go in its list', async () => {
  const recipes = await drafted(() => {
    const tags = store([{ id: 1, name: 'built in' }]);
    return {
      'GET /tags': tags.list,
      'POST /tags': tags.add,
      'PUT /tags/{id}': tags.change,
      'DELETE /tags/{id}': tags.remove,
    };
  });
  expect(recipes).toEqual([
    [`TAG_ID=$(POST /tags ${named(1)} --check id exists --field id)`],
    ["GET /tags --check-some '$[*].name' eq sample-name-1 --check . len-eq 2"],
    [`PUT "/tags/$TAG_ID" ${named(2)}`, "GET /tags --check-some '$[*].name' eq sample-name-2 --check . len-eq 2"],
    ['DELETE "/tags/$TAG_ID"', 'GET /tags --check . not-contains sample-name-2 --check . len-ge 1'],
  ]);
});

test('a thing that is made below another, and has a path of its own, is seen in its holder', async () => {
  const recipes = await drafted(() => {
    const toys = store();
    return {
      'POST /pets': () => ({ id: 7 }),
      'GET /pets/{id}': () => ({ rooms: [{ shelves: [{ toys: toys.things }] }] }),
      'POST /pets/{id}/toys': toys.add,
      'PUT /toys/{id}': toys.change,
      'DELETE /toys/{id}': toys.remove,
    };
  });
  const pet = (check: string) => `GET "/pets/$PET_ID" --check . ${check} --check rooms len-ge 1`;
  expect(recipes).toEqual([
    [`PET_ID=$(POST /pets ${named(1)} --check id exists --field id)`],
    [`TOY_ID=$(POST "/pets/$PET_ID/toys" ${named(2)} --check id exists --field id)`, pet('contains sample-name-2')],
    ['GET "/pets/$PET_ID" --check rooms len-ge 1'],
    [`PUT "/toys/$TOY_ID" ${named(3)}`, pet('contains sample-name-3')],
    ['DELETE "/toys/$TOY_ID"', pet('not-contains sample-name-3')],
  ]);
});

test('a write with no text of ours is seen by the value that it changes, and one that changes nothing is not read back', async () => {
  const recipes = await drafted(() => {
    const settings = { dark: false };
    return {
      'GET /settings': () => settings,
      'POST /settings/dark': () => Object.assign(settings, { dark: true }) && {},
      'POST /settings/ping': () => ({ version: '1.2', note: null }),
    };
  });
  expect(recipes).toEqual([
    [`POST /settings/dark ${named(1)}`, 'GET /settings --check dark eq true'],
    [`POST /settings/ping ${named(2)} --check version exists`],
    ['GET /settings --check dark eq true'],
  ]);
});

test('the one part of its kind is made before it is read', async () => {
  const recipes = await drafted(() => {
    let chip: unknown = NOT_FOUND;
    return {
      'POST /pets': () => ({ id: 7 }),
      'GET /pets/{id}/chip': () => chip,
      'POST /pets/{id}/chip': (_, body) => (chip = body),
      'DELETE /pets/{id}/chip': () => (chip = NOT_FOUND) && {},
    };
  });
  expect(recipes.slice(1)).toEqual([
    [`POST "/pets/$PET_ID/chip" ${named(2)} --check name eq sample-name-2`],
    ['GET "/pets/$PET_ID/chip" --check name eq sample-name-2'],
    ['DELETE "/pets/$PET_ID/chip"', 'GET "/pets/$PET_ID/chip" --as ann --expect 404'],
  ]);
});

test('a delete that could not be sent keeps its login and the ids that are known', async () => {
  const recipes = await drafted(() => ({
    'POST /pets': () => ({ id: 7 }),
    'GET /pets/{id}': () => ({}),
    'DELETE /pets/{id}/toys/{toy_id}': () => ({}),
  }));
  expect(recipes.at(-1)).toEqual(['DELETE "/pets/$PET_ID/toys/1" --as ann --expect -1']);
});
