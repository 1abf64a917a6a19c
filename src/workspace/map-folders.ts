/** A folder that is named like a map, at any depth: `feature-map`, or `features` in a skill. */
const MAP_FOLDER = /(?:^|\/)(?:skills\/[^/]+\/(?:references\/)?features|feature[-_]?map)$/i;

/** What lies in such a folder is somebody else's map, or only shows the format. */
const NOT_OURS =
  /(?:^|\/)(?:node_modules|vendor|third[-_]party|(?:[^/]*[-_.])?(?:examples?|samples?|templates?)|fixtures?|testdata|tests?|worktrees|\.featuremap)(?:\/|$)/i;

export function isNamedLikeMap(folder: string): boolean {
  return MAP_FOLDER.test(folder);
}

export function mayHoldOwnMap(folder: string): boolean {
  return !NOT_OURS.test(folder);
}
