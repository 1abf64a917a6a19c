import fc from 'fast-check';
import { path, PRELUDE, spelt, verb } from './programs.js';

const optional = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const nestPath = fc.oneof(
  spelt(path),
  path.map((text) => `'${text.slice(1)}'`),
  fc.constant("['one', 'two']"),
);
const version = fc.constantFrom("'1'", "['2', '3']", 'VERSION_NEUTRAL');

const method = fc.tuple(verb, optional(nestPath), optional(version)).map(([name, own, versions]) => {
  const decorator = name[0].toUpperCase() + name.slice(1);
  return `${versions ? `@Version(${versions}) ` : ''}@${decorator}(${own ?? ''})`;
});

const controller = fc.record({
  own: optional(nestPath),
  versions: optional(version),
  methods: fc.array(method, { minLength: 1, maxLength: 3 }),
  inherits: fc.boolean(),
  modulePath: optional(path),
  parent: fc.nat(),
});

/** One controller a module. Each module is imported by an earlier one. */
export const nestProgram = fc
  .record({
    controllers: fc.array(controller, { minLength: 1, maxLength: 4 }),
    prefix: optional(fc.constantFrom("'api'", "'/api/'", "'api', { exclude: ['health', 'pets/:id', 'toys/(.*)'] }")),
    versioning: optional(
      fc.constantFrom('', "defaultVersion: '9'", "prefix: 'rev', defaultVersion: ['8', VERSION_NEUTRAL]"),
    ),
  })
  .map(({ controllers, prefix, versioning }) => {
    const modules = controllers.map(({ own, versions, methods, inherits }, index) => {
      const imports = controllers.flatMap(({ parent }, child) =>
        child > index && parent % child === index ? `M${child}` : [],
      );
      return `@Controller(${versions ? `{ path: ${own ?? "''"}, version: ${versions} }` : (own ?? '')})
        class C${index} ${inherits ? 'extends Base' : ''} { ${methods.map((decorators, n) => `${decorators} m${n}() {}`).join('\n')} }
        @Module({ imports: [${imports}], controllers: [C${index}] }) class M${index} {}`;
    });
    const paths = controllers.flatMap(({ modulePath }, index) =>
      modulePath ? `{ path: '${modulePath}', module: M${index} }` : [],
    );
    return `import { Controller, Delete, Get, Module, Patch, Post, Put, Version, VERSION_NEUTRAL, VersioningType } from '@nestjs/common';
      import { NestFactory, RouterModule } from '@nestjs/core';
      ${PRELUDE}
      class Base { @Get('health') health() {} }
      ${modules.reverse().join('\n')}
      @Module({ imports: [M0, RouterModule.register([${paths}])] }) class Root {}
      module.exports = (async () => {
        const app = await NestFactory.create(Root, { logger: false });
        ${prefix ? `app.setGlobalPrefix(${prefix});` : ''}
        ${versioning === undefined ? '' : `app.enableVersioning({ type: VersioningType.URI, ${versioning} });`}
        return app.init();
      })();`;
  });
