// The two simpler ways to select families, for comparison. Each gives a function from a changed file to family ids.
import { posix } from 'node:path';
import { ts } from 'ts-morph';

export function bySourcePrefix(map) {
  const covers = ({ text }, file) => file.startsWith(text.replace(/\*+$/, ''));
  return (file) =>
    map.families.filter(({ sources }) => sources.some((entry) => covers(entry, file))).map(({ id }) => id);
}

/**
 * A family is selected when the file of a route that it owns or calls imports the changed file, however indirectly.
 * A file that no route's file imports is start-up code, and selects all.
 */
export function byImportGraph(map, files, ownership, calls) {
  const importsOf = (file) =>
    ts
      .preProcessFile(files[file])
      .importedFiles.map(({ fileName }) => posix.join(posix.dirname(file), fileName).replace(/\.js$/, '.ts'))
      .filter((path) => path in files);
  const reached = map.families.map(({ id }) => {
    const owned = ownership.routes
      .filter(({ owners }) => owners.some((owner) => owner.id === id))
      .map(({ route }) => route);
    const called = calls.filter(({ family }) => family.id === id).flatMap(({ routes }) => routes);
    const found = new Set([...owned, ...called].map(({ file }) => file));
    for (const file of found) for (const imported of importsOf(file)) found.add(imported);
    return { id, found };
  });
  return (file) => {
    const users = reached.filter(({ found }) => found.has(file));
    return (users.length > 0 ? users : reached).map(({ id }) => id);
  };
}
