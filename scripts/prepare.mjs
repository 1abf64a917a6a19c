// Runs after `npm install` in a checkout, and when the package is installed from a git URL.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// A global install from git (which is how pre-commit installs a hook) leaves out the dev dependencies.
if (!existsSync('node_modules/esbuild')) {
  execSync('npm install --global=false --include=dev --ignore-scripts --no-save', { stdio: ['ignore', 2, 2] });
}
execSync('node scripts/build.mjs --types', { stdio: ['ignore', 2, 2] });
