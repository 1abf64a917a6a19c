import { emptyManifest, type Manifest, type Packaging } from '../packaging.js';

/** Each directive of a go.mod as its words, whether it stands alone or in a block. */
function directivesOf(text: string): string[][] {
  const directives: string[][] = [];
  let block: string[] = [];
  for (const line of text.split('\n')) {
    const words = line.replace(/\/\/.*/, '').match(/[()]|[^\s()"]+/g) ?? [];
    if (words.at(-1) === '(') block = words.slice(0, 1);
    else if (words[0] === ')') block = [];
    else if (words.length > 0) directives.push([...block, ...words]);
  }
  return directives;
}

function readManifest(_: string, text: string): Manifest {
  const manifest = emptyManifest();
  for (const [directive = '', subject = '', ...rest] of directivesOf(text)) {
    if (directive === 'require' || directive === 'replace') {
      const range = [manifest.requires[subject]?.range ?? [], ...rest].flat().join(' ');
      manifest.requires[subject] = { range, isDevelopment: false };
    } else if (directive !== 'tool' && directive !== 'retract') manifest.settings[`${directive} ${subject}`] = rest;
  }
  return manifest;
}

export const packaging: Packaging = {
  manifests: /(^|\/)go\.mod$/,
  lockfiles: /(^|\/)go\.(work\.)?sum$/,
  buildSettings: /(^|\/)go\.work$/,
  // go.mod has every version, and go.sum only checksums.
  loadReader: () => Promise.resolve({ manifest: readManifest, lockfile: () => ({ packages: {} }) }),
  provides: (name, module) => `${module}/`.startsWith(`${name}/`),
  checkers: /^(github\.com\/(stretchr\/testify|golangci\/|onsi\/)|go\.uber\.org\/(mock|goleak)|honnef\.co\/)/,
  scriptsRunBy: () => [],
};
