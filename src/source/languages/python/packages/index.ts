import type { Packaging } from '../../packaging.js';

/** The modules of common packages whose name does not tell. An unknown one counts as imported by no code that we see. */
const MODULES: Record<string, string> = {
  attrs: 'attr',
  beautifulsoup4: 'bs4',
  djangorestframework: 'rest_framework',
  'opencv-python': 'cv2',
  pillow: 'pil',
  protobuf: 'google.protobuf',
  'scikit-learn': 'sklearn',
};

/** What the frameworks and their usual companions are built on. */
const BUILT_ON: Record<string, string[]> = {
  django: ['asgiref', 'sqlparse'],
  fastapi: ['starlette', 'pydantic', 'pydantic-core', 'anyio', 'typing-extensions', 'email-validator', 'jinja2'],
  flask: ['werkzeug', 'jinja2', 'itsdangerous', 'click', 'blinker', 'markupsafe'],
  httpx: ['httpcore', 'anyio', 'certifi', 'idna'],
  requests: ['urllib3', 'certifi', 'idna'],
  sqlmodel: ['sqlalchemy', 'pydantic'],
};

export const packaging: Packaging = {
  manifests:
    /(^|\/)(pyproject\.toml|Pipfile|[^/]*(requirements|constraints)[^/]*\.(txt|in)|requirements\/[^/]+\.(txt|in))$/,
  lockfiles: /(^|\/)((uv|poetry|pdm)\.lock|Pipfile\.lock)$/,
  buildSettings: /(^|\/)(setup\.(py|cfg)|\.python-version|uv\.toml|sitecustomize\.py)$/,
  loadReader: async () => {
    const { readManifest, readLockfile } = await import('./read.js');
    return { manifest: readManifest, lockfile: readLockfile };
  },
  provides(name, module) {
    const plain = name.replace(/^python-|-(python|binary|py)$/g, '');
    const spellings = [name, plain, plain.replace(/^py-?/, '')].flatMap((spelling) => [
      spelling.replaceAll('-', '_'),
      spelling.replaceAll('-', '.'),
    ]);
    return [...spellings, MODULES[name]].some((start) => start && `${module.toLowerCase()}.`.startsWith(`${start}.`));
  },
  checkers:
    /^(ruff|black|isort|mypy|pyright|ty|pylint|coverage|pre-commit|tox)$|^(flake8|pytest|types-|mkdocs)|-stubs$/,
  scriptsRunBy: (words) => [...words],
  metadataReaders: /^(importlib[._]metadata|pkg_resources)\b/,
  // An extension is named after what it extends, as `flask-sqlalchemy` is.
  uses: (name, other) => name.split('-').includes(other) || BUILT_ON[name]?.includes(other) === true,
};
