import type { Packaging } from '../../packaging.js';

const SCRIPT_RUNNERS = new Set('npm yarn pnpm bun --run run-s run-p npm-run-all concurrently turbo lerna'.split(' '));

export const packaging: Packaging = {
  manifests: /(^|\/)(package\.json|pnpm-workspace\.yaml)$/,
  lockfiles: /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?|deno\.lock)$/,
  buildSettings:
    /(^|\/)([jt]sconfig(\.(?!spec|test|eslint|e2e)[^/]+)?\.json|(deno|nest-cli)\.jsonc?|(next|babel)\.config\.\w+|bunfig\.toml|\.(npmrc|nvmrc|node-version|swcrc|babelrc(\.\w+)?|yarnrc(\.yml)?)|patches\/[^/]+\.patch)$/,
  loadReader: async () => ({
    manifest: (await import('./manifest.js')).readManifest,
    lockfile: (await import('./lockfiles.js')).readLockfile,
  }),
  provides: (name, module) => module === name || module.startsWith(`${name}/`),
  checkers:
    /^@(types|biomejs|commitlint|vitest|jest|playwright)\/|eslint|^(prettier|stylelint)|^(oxlint|jest|vitest|mocha|cypress|husky|lint-staged|undici-types)$/,
  compilers:
    /^(typescript|tsx|ts-node|esbuild|next|prisma|@swc\/core|@nestjs\/cli|@babel\/(core|preset-.+|plugin-.+))$/,
  scriptsRunBy: (words) =>
    words.some((word) => SCRIPT_RUNNERS.has(word))
      ? words.map((word) => word.replace(/^npm:/, '')).flatMap((word) => [`pre${word}`, word, `post${word}`])
      : [],
};
