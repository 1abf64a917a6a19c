import type { Machine } from '../evaluate/machine.js';

const MANIFESTS = ['uv.lock', 'poetry.lock', 'pdm.lock', 'requirements.txt', 'pyproject.toml'];
const PINNED = /^name = "fastapi"\nversion = "0\.(\d+)|^\s*"?fastapi(?:\[[\w, -]*\])?\s*(?:==|~=|= "\^?)\s*0\.(\d+)/im;

/** `include_router` copies up to FastAPI 0.136, and is live from 0.137. A project that pins no version gets the latest. */
export function includesAreCopies(machine: Machine): boolean {
  for (const text of machine.environment.manifests(MANIFESTS)) {
    const [, locked, required] = PINNED.exec(text) ?? [];
    if (locked ?? required) return Number(locked ?? required) < 137;
  }
  return false;
}
