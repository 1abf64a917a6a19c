import { anyOf, type Library } from '../../symbols/rules.js';

export const library: Library = {
  globals: anyOf(`Object Function Array String Number Boolean BigInt Symbol Date RegExp Error Math JSON Promise Reflect
    Proxy Map Set Intl Atomics ArrayBuffer Uint8Array Buffer URL Response AbortSignal ReadableStream WebSocket console
    process crypto performance navigator module require import.meta global globalThis window document Bun Deno Express
    NodeJS`),
  constructors: /^constructor$/,
  immediate: anyOf(`map flatMap filter forEach find findIndex findLast findLastIndex some every reduce reduceRight sort
    toSorted replace replaceAll then catch finally call apply listen transaction $transaction`),
  stores: anyOf(`on once addListener prependListener addEventListener subscribe push unshift set add register process
    decorate decorateRequest decorateReply`),
  attaches: anyOf('set decorate decorateRequest decorateReply'),
  bookkeeping: anyOf('has includes size length name off removeListener setMaxListeners'),
  timers: /(^|\.)(set(Timeout|Interval|Immediate)|queueMicrotask|nextTick|Promise)$|cron|schedul/i,
  logs: /(^|\.)_?(console|log|\w*[lL]ogger)\.(log|trace|debug|verbose|info|warn|error|fatal)$/,
  wrappers: new RegExp(
    [
      String.raw`^@nestjs/(common|swagger|throttler|cache-manager|terminus)[./](?!.*SetMetadata$)`,
      String.raw`^(class-validator|class-transformer|typeorm-transactional|@nestjs-cls/transactional|nestjs-otel)\.`,
      String.raw`^(inversify|tsyringe|typedi)\.`,
    ].join('|'),
  ),
  transparentTypes: anyOf('Promise Awaited Readonly Required NonNullable Relation Ref HydratedDocument'),
  partialTypes: anyOf('Pick Omit Partial DeepPartial'),
  looseTypes: /^(type-fest|ts-essentials|utility-types)\./,
  passiveBases: [
    { names: /(^|\.)(\w*Error|\w*Exception|EventEmitter\w*)$|^(node:)?events(\.default)?$/, hooks: /^(emit|on)$/ },
    { names: /^sequelize[\w-]*\.(\w+\.)?Model$/, hooks: /^(get|set|save|update|destroy|reload|validate|init)$/ },
    { names: /(^|\.)(PrismaClient|Repository|BaseEntity)$|^@nestjs\/(swagger|mapped-types)\.|^nestjs-zod\./ },
  ],
  storedBases: /(^|\.)(Model|BaseEntity)$/,
  modelRegistries: anyOf('model define discriminator'),
  renders: anyOf('render renderFile Render view viewAsync'),
  makers: /^(@nestjs\/core\.NestFactory\.create|express(\.default)?)$/,
  sealed: [{ types: /(^|\.)PrismaClient$/, members: /^\w+$/ }],
  locations: anyOf('__dirname __filename import.meta'),
  environment: /^(node:)?process(\.default)?\.env\b|dotenv|^(config|convict|envalid)\b/,
  channels: [
    {
      kind: 'queue',
      consumer: /^(bullmq\.Worker|@nestjs\/bull(mq)?\.Processor)$/,
      producer: /^(bullmq\.Queue|(bull|bee-queue)(\.default)?|@nestjs\/bull(mq)?\.InjectQueue)$/,
      named: true,
    },
    {
      kind: 'events',
      consumer: /^@nestjs\/event-emitter\.OnEvent$/,
      producer: /^(@nestjs\/event-emitter|eventemitter2)\.(EventEmitter2|default)$/,
    },
    {
      kind: 'strategy',
      consumer: /^@nestjs\/passport\.PassportStrategy$/,
      producer: /^(@nestjs\/passport\.AuthGuard|(@fastify\/)?passport(\.default)?\.(authenticate|authorize))$/,
      named: true,
      consumerNameAt: 1,
    },
    {
      kind: 'commands',
      consumer: /^@nestjs\/cqrs\.(Command|Query|Events)Handler$/,
      producer: /^@nestjs\/cqrs\.(\w+Bus|EventPublisher)$/,
    },
  ],
};
