import { parse } from 'yaml';
import { entriesOf } from '../../../../support/collections.js';
import { emptyManifest, type Manifest } from '../../packaging.js';

/** What describes the package, or sets up a tool that no server runs. Any other key may matter. */
const INERT = new Set(
  `name version description keywords homepage bugs license author contributors maintainers funding repository private
  files bin man types typings publishConfig packageManager engines devEngines browserslist sideEffects $schema
  peerDependenciesMeta jest mocha ava nyc c8 tap eslintConfig eslintIgnore prettier stylelint standard xo husky
  lint-staged simple-git-hooks commitlint release release-it auto-changelog renovate knip pkg`.split(/\s+/),
);
/** They choose versions, and the lockfile shows what came of it. */
const RESOLUTIONS =
  /^(overrides|resolutions|pnpm|workspaces|packages|catalogs?|minimumRelease\w+|patchedDependencies)$/;
const INSTALL_SCRIPT = /^(pre|post)?install$/;

/** Reads `package.json` and `pnpm-workspace.yaml`. */
export function readManifest(path: string, text: string): Manifest {
  const document: unknown = path.endsWith('.json') ? JSON.parse(text) : parse(text);
  const manifest = emptyManifest();
  for (const [key, value] of entriesOf(document)) {
    if (/^(dev|optional|peer)?dependencies$/i.test(key)) {
      for (const [dependency, range] of entriesOf(value)) {
        const other = manifest.requires[dependency];
        manifest.requires[dependency] = {
          range: [other?.range, range].filter(Boolean).join(' '),
          isDevelopment: key === 'devDependencies' && !other,
        };
      }
    } else if (key === 'scripts') {
      for (const [script, command] of entriesOf(value)) {
        manifest.scripts[script] = String(command);
        if (INSTALL_SCRIPT.test(script)) manifest.settings[`scripts.${script}`] = command;
      }
    } else if (RESOLUTIONS.test(key)) manifest.resolutions[key] = value;
    else if (!INERT.has(key)) manifest.settings[key] = value;
  }
  return manifest;
}
