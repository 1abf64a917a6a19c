/** What a manifest says, as far as a running server can feel it. Plain JSON. */
export interface Manifest {
  /** By the package's name, as the lockfile spells it. */
  requires: Record<string, { range: string; isDevelopment: boolean }>;
  /** The commands that it gives a name to. */
  scripts: Record<string, string>;
  /** The modules that it offers as entry points. */
  plugins: string[];
  /** What a program can ask the installer about its own package. */
  metadata?: string;
  /** By key: all else that may change how the code is built or loaded. */
  settings: Record<string, unknown>;
  /** By key: settings whose whole effect a lockfile shows. */
  resolutions: Record<string, unknown>;
}

/** The packages that get installed. Plain JSON. */
export interface Lockfile {
  /** By an id of the lockfile's own. `version` differs whenever the content does. */
  packages: Record<string, { name: string; version: string; needs: string[] }>;
  /** Where a name's meaning depends on who asks: for each folder, from the lockfile's, the id of each name. */
  folders?: Record<string, Record<string, string>>;
  /** Or else: the id for each request, such as `debug@^4.1.0`. With neither, an id is a name. */
  requests?: Record<string, string>;
}

/** Each throws for text that it cannot read. */
export interface PackageReader {
  manifest(path: string, text: string): Manifest | Promise<Manifest>;
  lockfile(name: string, text: string): Lockfile | Promise<Lockfile>;
}

/** How a language's projects say what they depend on. */
export interface Packaging {
  /** These three match the end of a file's path. */
  manifests: RegExp;
  lockfiles: RegExp;
  /** What the compiler, the runtime and the installer read without being told to. */
  buildSettings: RegExp;
  /** Called on the first miss of the cache. */
  loadReader(): Promise<PackageReader>;
  /** Whether importing `module` loads code of the package. */
  provides(name: string, module: string): boolean;
  /** Packages that no server runs, wherever they are listed: linters, test runners, types. */
  checkers: RegExp;
  /** Packages that turn the source into what runs. */
  compilers?: RegExp;
  /** The scripts that a command with these words may run. */
  scriptsRunBy(words: readonly string[]): string[];
  /** The modules through which a program reads its manifest's `metadata`. */
  metadataReaders?: RegExp;
  /** Where no lockfile says so: whether one package is known to use another. */
  uses?(name: string, other: string): boolean;
}

export function emptyManifest(): Manifest {
  return { requires: {}, scripts: {}, plugins: [], settings: {}, resolutions: {} };
}
