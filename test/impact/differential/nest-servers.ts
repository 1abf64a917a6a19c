import fc from 'fast-check';
import { plan, type Server } from './servers.js';

/**
 * Each is a file whose `Use.run()` reaches `WORK` in a roundabout way, and whose `Direct.run()` may reach it plainly.
 * `Worker` is given the service that its work calls. Every string that starts with a `#` gets edited.
 */
const INDIRECTIONS: Record<string, string> = {
  'injected class': `@Injectable() export class Worker { static LIMIT = '#limit'; constructor(INNER) {} send() { return WORK + Worker.LIMIT; } other() { return '#other'; } }
    @Injectable() export class Use { constructor(private worker: Worker) {} run() { return this.worker.send(); } }
    @Injectable() export class Direct { constructor(private worker: Worker) {} run() { return this.worker.other(); } }
    export const providers = [Worker];`,
  useExisting: `export abstract class Greeter { abstract send(): string; }
    @Injectable() export class Worker { constructor(INNER) {} send() { return WORK; } }
    @Injectable() export class Use { constructor(private greeter: Greeter) {} run() { return this.greeter.send(); } }
    DIRECT
    export const providers = [Worker, { provide: Greeter, useExisting: Worker }];`,
  'useClass over a class': `@Injectable() export class Plain { send() { return '#plain'; } }
    @Injectable() export class Worker { constructor(INNER) {} send() { return WORK; } }
    @Injectable() export class Use { constructor(private plain: Plain) {} run() { return this.plain.send(); } }
    DIRECT
    export const providers = [Worker, { provide: Plain, useClass: Worker }];`,
  'token and interface': `export interface Sender { send(): string; }
    const SENDER = Symbol();
    @Injectable() export class Worker { constructor(INNER) {} send() { return WORK; } }
    @Injectable() export class Use { constructor(@Inject(SENDER) private sender: Sender) {} run() { return this.sender.send(); } }
    DIRECT
    export const providers = [Worker, { provide: SENDER, useClass: Worker }];`,
  factory: `@Injectable() export class Worker { constructor(INNER) {} send() { return WORK; } }
    @Injectable() export class Use { constructor(@Inject('madeN') private made: any) {} run() { return this.made.send(); } }
    DIRECT
    export const providers = [Worker, { provide: 'madeN', inject: [Worker], useFactory: (worker) => ({ send: () => '#made' + worker.send() }) }];`,
  'emitter as a value': `import { EventEmitter } from 'node:events';
    @Injectable() export class Worker {
      constructor(@Inject('busN') private bus: EventEmitter, INNER) {}
      onModuleInit() { this.bus.on('#event', (out) => out.push(this.send())); }
      send() { return WORK; }
    }
    @Injectable() export class Use { constructor(@Inject('busN') private bus: EventEmitter) {} run() { const out = []; this.bus.emit('#event', out); return out; } }
    DIRECT
    export const providers = [Worker, { provide: 'busN', useValue: new EventEmitter() }];`,
  'constructor that enrols': `@Injectable() export class Tasks { private all = []; add(task) { this.all.push(task); } run() { return this.all.map((task) => task()); } }
    @Injectable() export class Worker { constructor(tasks: Tasks, INNER) { tasks.add(() => this.send()); } send() { return WORK; } }
    @Injectable() export class Use { constructor(private tasks: Tasks) {} run() { return this.tasks.run(); } }
    DIRECT
    export const providers = [Tasks, Worker];`,
  'object that enrols itself': `@Injectable() export class Senders { all = []; }
    @Injectable() export class Worker { constructor(private senders: Senders, INNER) {} onModuleInit() { this.senders.all.push(this); } send() { return WORK; } }
    @Injectable() export class Use { constructor(private senders: Senders) {} run() { return this.senders.all.map((one) => one.send()); } }
    DIRECT
    export const providers = [Senders, Worker];`,
  'decorator with a table': `const table = new Map();
    const Task = (name) => (target, key, descriptor) => { table.set(name, descriptor.value); };
    @Injectable() export class Worker { constructor(INNER) {} @Task('#key') static label() { return '#label'; } send() { return Worker.label() + WORK; } }
    @Injectable() export class Use { run() { return table.get('#key')?.(); } }
    DIRECT
    export const providers = [Worker];`,
  'decorator that wraps': `const Loud = () => (target, key, descriptor) => { const original = descriptor.value; descriptor.value = function () { return '#loud' + original.call(this); }; };
    @Injectable() export class Worker { constructor(INNER) {} @Loud() send() { return WORK; } }
    @Injectable() export class Use { constructor(private worker: Worker) {} run() { return this.worker.send(); } }
    @Injectable() export class Direct { run() { return '#apart'; } }
    export const providers = [Worker];`,
  'state from start-up': `@Injectable() export class Cache { value = '#empty'; }
    @Injectable() export class Worker { constructor(private cache: Cache, INNER) {} onApplicationBootstrap() { this.cache.value = this.send(); } send() { return WORK; } }
    @Injectable() export class Use { constructor(private cache: Cache) {} run() { return this.cache.value; } }
    DIRECT
    export const providers = [Cache, Worker];`,
  'looked up by its class': `import { ModuleRef } from '@nestjs/core';
    @Injectable() export class Worker { constructor(INNER) {} send() { return WORK; } }
    @Injectable() export class Use { constructor(private modules: ModuleRef) {} run() { return this.modules.get(Worker).send(); } }
    DIRECT
    export const providers = [Worker];`,
};

const DIRECT =
  '@Injectable() export class Direct { constructor(private worker: Worker) {} run() { return this.worker.send(); } }';

/** The pipe reads the class of a parameter from the decorator metadata. */
const PAGE = `export const SIZE = '#size';
export class Page { order = '#order'; }
export class Defaults { transform(value, { metatype }) { return Object.assign(new metatype(), value); } }`;

export const nestServer: fc.Arbitrary<Server> = plan(Object.values(INDIRECTIONS)).map(({ parts, routes }) => {
  const files = Object.fromEntries(
    parts.map(({ text, inner }, index) => {
      const header = inner === undefined ? '' : `import { Use as Inner } from './part${inner}';\n`;
      const body = text
        .replace('DIRECT', DIRECT)
        .replace('INNER', inner === undefined ? '' : 'private inner: Inner')
        .replaceAll('WORK', inner === undefined ? "'#work'" : "('#work' + this.inner.run())")
        .replace(/(?<=[a-z])N\b/g, `${index}`);
      return [`src/part${index}.ts`, `import { Inject, Injectable } from '@nestjs/common';\n${header}${body}`];
    }),
  );
  const controllers = routes.map(
    ({ path, part, way }, index) => `@Controller('${path}')
      class C${index} {
        constructor(private service: ${way === 'use' ? 'Use' : 'Direct'}${part}) {}
        @Get() get(${index === 0 ? '@Query(Defaults) page: Page' : ''}) { return [this.service.run(), ${index === 0 ? 'page' : 'SIZE'}]; }
      }`,
  );
  const main = `import { Controller, Get, Module, Query } from '@nestjs/common';
    import { NestFactory } from '@nestjs/core';
    import { Defaults, Page, SIZE } from './page';
    ${parts.map((_, n) => `import { Use as Use${n}, Direct as Direct${n}, providers as providers${n} } from './part${n}';`).join('\n')}
    ${controllers.join('\n')}
    @Module({ controllers: [${routes.map((_, index) => `C${index}`)}], providers: [${parts.map((_, n) => `Use${n}, Direct${n}, ...providers${n}`)}] })
    class App {}
    async function start() {
      const app = await NestFactory.create(App, { logger: false, abortOnError: false });
      return app.listen(0, '127.0.0.1');
    }
    module.exports = start();`;
  const importers = Object.keys(files).filter((path) => files[path].includes('as Inner'));
  return {
    entry: 'src/main.ts',
    files: { ...files, 'src/page.ts': PAGE, 'src/main.ts': main },
    paths: routes.map(({ path }) => path),
    edits: [
      ...importers.map((path) => ({
        [path]: files[path].replace('import { Use as Inner }', 'import type { Use as Inner }'),
      })),
      { 'src/main.ts': main.replace(', ...providers0', '') },
      { 'src/main.ts': main.replace('page: Page', 'page: Object') },
    ],
  };
});
