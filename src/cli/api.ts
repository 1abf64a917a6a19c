// `featuremap api`, bundled by itself as dist/api.cjs: Node loads one CommonJS file much faster than twenty modules.
import { api } from '../verbs/commands/api.js';
import { enter } from './entry.js';
import { runVerb } from './verbs.js';

void enter((args) => runVerb(args, () => api));
