// The control verbs and their services.
import { SERVICE_WORD } from '../grammar/words.js';
import { enter } from './entry.js';

await enter(async (args) => {
  if (args[0] === SERVICE_WORD) return (await import('../verbs/services/index.js')).runService(args.slice(1));
  const [{ runVerb }, { loadVerb }] = await Promise.all([import('./verbs.js'), import('../verbs/commands/index.js')]);
  return runVerb(args, loadVerb);
});
