// Bundles the binary and the library into dist/, and the example server into example/dist/.
import { build } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { typeScriptNotice, typeScriptParserSource } from './typescript-parser.mjs';

const require = createRequire(import.meta.url);
const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

function buildId() {
  const sources = ['src', 'rules'].flatMap((folder) =>
    readdirSync(folder, { recursive: true })
      .filter((file) => file.endsWith('.ts'))
      .map((file) => join(folder, file)),
  );
  const hash = createHash('sha1');
  for (const file of [...sources.sort(), 'package.json', 'package-lock.json']) hash.update(readFileSync(file));
  return hash.digest('hex').slice(0, 16);
}

/** The licences of the packages that the bundle contains. */
function notices(inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  return [...folders]
    .sort()
    .map((folder) => {
      const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
      const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
      return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
    })
    .join('\n\n');
}

/** One other character has each run decode the whole bundle. esbuild leaves them in regular expressions alone. */
function asAscii(code) {
  return code.replace(/[\x80-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Compiles every function of a bundle now, so that no run has to. Another version of Node compiles its own. */
async function precompile(file) {
  writeFileSync(file, asAscii(readFileSync(file, 'utf8')));
  const { compileScript } = await import('../dist/chunks/compiled-script.js');
  (await import('../dist/chunks/engine.js')).tuneEngine();
  setFlagsFromString('--no-lazy');
  const script = compileScript(file, readFileSync(file));
  setFlagsFromString('--lazy');
  if (!require('../dist/chunks/bundles.cjs').shipCompiledForm(file, script))
    throw new Error(`cannot write beside ${file}`);
}

// These run at each commit or edit. They have a bundle without the other commands, which loads sooner.
const QUICK_COMMANDS = ['check', 'routes', 'affected'];

const common = { bundle: true, platform: 'node', target: 'node20', format: 'esm', logLevel: 'warning' };
const product = {
  ...common,
  metafile: true,
  legalComments: 'none',
  minifySyntax: true,
  minifyWhitespace: true,
  external: ['ts-morph', 'bufferutil', 'utf-8-validate'],
  define: { BUILD_ID: JSON.stringify(buildId()), VERSION: JSON.stringify(manifest.version) },
};
// Node loads one CommonJS file much faster than many modules.
const oneFile = {
  ...product,
  format: 'cjs',
  supported: { 'dynamic-import': false },
  define: { ...product.define, 'import.meta.url': 'bundleUrl' },
  banner: { js: "'use strict';const bundleUrl=require('node:url').pathToFileURL(__filename).href;" },
};
const chunks = {
  ...oneFile,
  outdir: 'dist/chunks',
  outExtension: { '.js': '.cjs' },
  // For `asAscii`: an escape would change the text that a tagged template gives.
  supported: { ...oneFile.supported, 'template-literal': false },
};
// What src/support/libraries.ts loads.
const LIBRARIES = [
  'ajv/dist/2020.js',
  'ajv-formats/dist/formats.js',
  'json-p3',
  'lossless-json',
  'mime',
  'proper-lockfile',
  'semver/functions/satisfies.js',
  'tough-cookie',
];
// Compiled code takes time to load even if it never runs, and most runs need one parser or none.
const PARSERS = [
  'mdast-util-from-markdown',
  'mdast-util-gfm-table',
  'micromark-extension-gfm-table',
  'smol-toml',
  'unbash',
  'web-tree-sitter',
  'yaml',
  '@yarnpkg/parsers',
];
const chunkOf = (name) => name.replace('/', '-');
const keptApart = {
  name: 'kept-apart',
  setup({ onResolve }) {
    onResolve({ filter: /\/import-file\.js$/ }, () => ({ path: './import-file.cjs', external: true }));
    onResolve({ filter: new RegExp(`^(${PARSERS.join('|')})$`) }, ({ path }) => ({
      path: `./${chunkOf(path)}.cjs`,
      external: true,
    }));
  },
};
/** Leaves out every other command, which the program imports only when it is asked for that one, or for help. */
const onlyCommands = (names) => ({
  name: 'only-commands',
  setup({ onResolve }) {
    onResolve({ filter: /^\.\/commands\// }, ({ path, importer }) =>
      basename(importer) === 'program.ts' && !names.includes(basename(path, '.js'))
        ? { path, external: true }
        : undefined,
    );
  },
});
const grammars = ['python', 'go'].map((name) =>
  require.resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`),
);

rmSync('dist/chunks', { recursive: true, force: true });
const bundles = await Promise.all([
  build({
    ...product,
    entryPoints: {
      index: 'src/index.ts',
      control: 'src/cli/control.ts',
      'chunks/compiled-script': 'src/support/compiled-script.ts',
      'chunks/engine': 'src/support/engine.ts',
    },
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    splitting: true,
    // Bundled CommonJS packages require Node's own modules.
    banner: {
      js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
    },
  }),
  build({
    ...product,
    entryPoints: ['src/cli/main.ts'],
    outfile: 'dist/cli.js',
    external: ['./control.js'],
    define: { ...product.define, QUICK_COMMANDS: JSON.stringify(QUICK_COMMANDS) },
  }),
  build({ ...oneFile, entryPoints: ['src/cli/api.ts'], outfile: 'dist/api.cjs' }),
  build({ ...oneFile, entryPoints: ['src/recorders/node.ts'], outfile: 'dist/recorders/node.cjs' }),
  build({
    ...product,
    format: 'cjs',
    entryPoints: ['src/support/import-file.ts'],
    outfile: 'dist/chunks/import-file.cjs',
  }),
  build({ ...chunks, entryPoints: { bundles: 'src/support/bundles.ts' } }),
  build({ ...chunks, entryPoints: { commands: 'src/cli/all-commands.ts' }, plugins: [keptApart] }),
  build({
    ...chunks,
    entryPoints: { 'quick-commands': 'src/cli/all-commands.ts' },
    plugins: [keptApart, onlyCommands(QUICK_COMMANDS)],
  }),
  build({ ...chunks, entryPoints: PARSERS.map((name) => ({ in: require.resolve(name), out: chunkOf(name) })) }),
  build({ ...chunks, entryPoints: LIBRARIES.map((name) => ({ in: name, out: name.split('/')[0] })) }),
  build({
    ...chunks,
    stdin: { contents: typeScriptParserSource() },
    outdir: undefined,
    outfile: 'dist/chunks/typescript-parser.cjs',
    external: ['source-map-support'],
  }),
]);
for (const name of ['commands', 'quick-commands', 'typescript-parser', ...PARSERS])
  await precompile(`dist/chunks/${chunkOf(name)}.cjs`);
chmodSync('dist/cli.js', 0o755);
mkdirSync('dist/recorders/python', { recursive: true });
copyFileSync('src/recorders/python/sitecustomize.py', 'dist/recorders/python/sitecustomize.py');
for (const grammar of grammars) copyFileSync(grammar, join('dist/chunks', basename(grammar)));
copyFileSync(require.resolve('web-tree-sitter/web-tree-sitter.wasm'), 'dist/chunks/web-tree-sitter.wasm');
writeFileSync(
  'dist/THIRD-PARTY-NOTICES',
  [notices([...bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs)), ...grammars]), typeScriptNotice()].join(
    '\n\n',
  ),
);

if (existsSync('example/src/main.ts')) {
  await build({
    ...common,
    entryPoints: ['example/src/main.ts'],
    outfile: 'example/dist/main.js',
    packages: 'external',
    sourcemap: true,
  });
}
if (process.argv.includes('--types')) {
  rmSync('dist/types', { recursive: true, force: true });
  execFileSync(process.execPath, [require.resolve('typescript/bin/tsc'), '-p', 'tsconfig.types.json'], {
    stdio: 'inherit',
  });
}
