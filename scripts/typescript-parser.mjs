// TypeScript is one file of 9 MB, and loading it takes longer than parsing what a commit changes. This gives its source
// as a module, from which the bundler drops all that our parser does not reach.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const OUR_PARSER = 'src/source/languages/javascript/parser';
/** A comment names each source file that it was made from. */
const SECTION_START = /^(?=\/\/ src\/)/m;
/** `services.ts` has the classes of the nodes. The editor's other files register themselves, so none would be dropped. */
const NEEDED_SECTION = /^\/\/ src\/(compiler\/(?!_namespaces\/)|services\/(types|utilities|services)\.ts)/;
const VARIABLE_FROM_CALL = /^var \w+ = (?=(new )?[\w.]+\()/gm;

const require = createRequire(import.meta.url);
const TYPESCRIPT_FILE = createRequire(require.resolve('ts-morph')).resolve('@ts-morph/common/dist/typescript.js');

export function typeScriptParserSource() {
  const sections = readFileSync(TYPESCRIPT_FILE, 'utf8').split(SECTION_START);
  const needed = sections.filter((section) => NEEDED_SECTION.test(section)).join('');
  return `${needed.replace(VARIABLE_FROM_CALL, '$&/* @__PURE__ */ ')}\nexport { ${namesInUse().join()} };`;
}

/** ts-morph's copy has no licence file beside it. */
export function typeScriptNotice() {
  const licence = readFileSync(require.resolve('typescript/LICENSE.txt'), 'utf8');
  return `TypeScript (Apache-2.0), cut down to its parser. Copyright (c) Microsoft Corporation.\n\n${licence}`;
}

function namesInUse() {
  const code = readdirSync(OUR_PARSER).map((file) => readFileSync(join(OUR_PARSER, file), 'utf8'));
  return [...new Set(code.join('\n').match(/(?<=\bts\.)\w+/g))];
}
