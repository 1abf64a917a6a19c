import fc from 'fast-check';
import { plan, type Server } from './servers.js';

/**
 * Each is a module whose `use(req)` reaches `WORK` in a roundabout way, and whose `direct(req)` may reach it plainly.
 * Every string that starts with a `#` gets edited.
 */
const INDIRECTIONS: Record<string, string> = {
  'plain call': `function work(req) { return WORK; }
    exports.use = exports.direct = (req) => work(req);`,
  'table filled by a function': `const table = {};
    function register(name, task) { if (table[name]) throw new Error(name); table[name] = task; return task; }
    function work(req) { return WORK; }
    register('#key', work);
    exports.use = (req) => table['#key']?.(req);
    exports.direct = (req) => work(req);`,
  'registry object': `class Registry {
      constructor() { this.tasks = new Map(); }
      add(name, task) { this.tasks.set(name, task); }
      run(name, req) { return this.tasks.get(name)?.(req); }
    }
    const registry = new Registry();
    const work = (req) => WORK;
    registry.add('#key', work);
    exports.use = (req) => registry.run('#key', req);
    exports.direct = (req) => work(req);`,
  'constructor that subscribes': `const bus = new (require('node:events').EventEmitter)();
    class Marker {
      constructor() { this.label = '#label'; bus.on('#event', this.mark.bind(this)); }
      mark(out, req) { out.push(WORK); }
    }
    const marker = new Marker();
    exports.use = (req) => { const out = []; bus.emit('#event', out, req); return out; };
    exports.direct = () => marker.label;`,
  'emitter under two names': `const { EventEmitter } = require('node:events');
    const bus = new EventEmitter();
    class Ear { constructor(source) { this.source = source; this.source.on('e', (out, req) => out.push(WORK)); } idle() { return this.source.listenerCount('e'); } }
    class Mouth { constructor(sink) { this.sink = sink; } say(req) { const out = []; this.sink.emit('e', out, req); return out; } }
    const ear = new Ear(bus);
    const mouth = new Mouth(bus);
    exports.use = (req) => mouth.say(req);
    exports.direct = () => ear.idle();`,
  'subclass of an emitter': `class Bus extends require('node:events').EventEmitter {
      ask(req) { const out = []; this.emit('e', out, req); return out; }
    }
    const bus = new Bus();
    function work(out, req) { out.push(WORK); return out; }
    bus.on('e', work);
    exports.use = (req) => bus.ask(req);
    exports.direct = (req) => work([], req);`,
  visitor: `class Calc { number(req) { return WORK; } }
    const calc = new Calc();
    const walk = (visitor, node, req) => visitor[node.kind](req);
    exports.use = (req) => walk(calc, { kind: 'number' }, req);
    exports.direct = (req) => calc.number(req);`,
  singleton: `class Service { static LIMIT = '#limit'; update(req) { return WORK + Service.LIMIT; } other() { return '#other'; } }
    const service = new Service();
    exports.use = (req) => service.update(req);
    exports.direct = () => service.other();`,
  'object on the app': `class Store { find(req) { return WORK; } }
    const store = new Store();
    exports.install = (app) => { app.locals.storeN = store; };
    exports.use = (req) => req.app.locals.storeN.find(req);
    exports.direct = (req) => store.find(req);`,
  'factory on the app': `function create() { const prefix = '#prefix'; function load(req) { return prefix + WORK; } return { load, count: () => '#count' }; }
    exports.install = (app) => { app.set('madeN', create()); };
    exports.use = (req) => req.app.get('madeN').load(req);
    exports.direct = () => create().count();`,
  wrapper: `const logged = (task) => (req) => '#wrapped' + task(req);
    const work = (req) => WORK;
    exports.use = logged(work);
    exports.direct = logged(() => '#beside');`,
  'loop at start-up': `const saved = [];
    const defaults = () => ['#default'];
    const save = (name) => saved.push(name + '#saved');
    for (const name of defaults()) save(name);
    exports.use = (req) => saved[0] + WORK;
    exports.direct = () => defaults().map(save).length;`,
  timer: `let latest;
    function refresh() { return (latest = '#fresh'); }
    const timer = setImmediate(refresh);
    exports.use = (req) => latest + WORK;
    exports.direct = () => [typeof timer, refresh.name];`,
  'variable with a setter': `let current;
    const choose = (task) => { current = task; };
    const work = (req) => WORK;
    choose(work);
    exports.use = (req) => current(req);
    exports.direct = (req) => work(req);`,
  "package's object": `const { Writable } = require('node:stream');
    const work = (req) => WORK;
    class Uploads {
      start() { this.sink = new Writable({ objectMode: true, write: (job, _, done) => { job.out = work(job.req); done(); } }); }
      put(req) { const job = { req }; this.sink.write(job); return job.out; }
    }
    const uploads = new Uploads();
    uploads.start();
    exports.use = (req) => uploads.put(req);
    exports.direct = (req) => work(req);`,
  'effect in a value': `const names = [];
    function enrol(name) { names.push(name + '#enrolled'); return names.length; }
    const position = enrol('#name');
    exports.use = (req) => names + WORK;
    exports.direct = () => position;`,
  override: `class Base { run(req) { return this.step(req); } step() { return '#base'; } }
    class Child extends Base { step(req) { return WORK + super.step(); } }
    const all = [new Base(), new Child()];
    exports.use = (req) => all.map((one) => one.run(req));
    exports.direct = () => new Base().run();`,
  'registry of classes': `const kinds = {};
    class Pdf { title = '#title'; render(req) { return this.title + WORK; } }
    kinds.pdf = Pdf;
    exports.use = (req) => new kinds[req.query.kind ?? 'pdf']().render(req);
    exports.direct = (req) => new Pdf().render(req);`,
  'writer of the environment': `process.env.MODE = '#mode';
    exports.use = exports.direct = (req) => WORK;`,
  'reader of the environment': `const mode = process.env.MODE;
    exports.use = (req) => mode + WORK;
    exports.direct = () => '#plain';`,
};

export const expressServer: fc.Arbitrary<Server> = plan(Object.values(INDIRECTIONS)).map(({ parts, routes }) => {
  const files = Object.fromEntries(
    parts.map(({ text, inner }, index) => {
      const header = inner === undefined ? '' : `const inner = require('./part${inner}');\n`;
      const work = inner === undefined ? "'#work'" : "('#work' + inner.use(req))";
      return [`src/part${index}.js`, header + text.replaceAll('WORK', work).replace(/(?<=[a-z])N\b/g, `${index}`)];
    }),
  );
  const imports = parts.map((_, index) => `const part${index} = require('./part${index}');`);
  const main = [
    "const express = require('express');",
    ...imports,
    'const app = express();',
    ...parts.flatMap(({ text }, index) => (text.includes('exports.install') ? `part${index}.install(app);` : [])),
    ...routes.map(({ path, part, way }) => `app.get('${path}', (req, res) => res.json([part${part}.${way}(req)]));`),
    "module.exports = app.listen(0, '127.0.0.1');",
  ].join('\n');
  const reversed = main.replace(imports.join('\n'), imports.toReversed().join('\n'));
  return {
    entry: 'src/main.js',
    files: { ...files, 'src/main.js': main },
    paths: routes.map(({ path }) => path),
    edits: [{ 'src/main.js': reversed }],
  };
});
