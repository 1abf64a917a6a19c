import type { Language } from '../languages/language.js';
import type { Vocabulary } from '../syntax/registrations.js';
import { frameworksOf } from './index.js';
import { VERBS } from './routing.js';

export function vocabularyOf(language: Language): Vocabulary {
  const frameworks = frameworksOf(language);
  return {
    verbs: new Set([...VERBS, 'all']),
    registers: new Set(frameworks.flatMap(({ registers = [] }) => registers)),
    mounts: new Set(frameworks.flatMap(({ mounts = [] }) => mounts)),
    handlers: language.handlers,
  };
}
