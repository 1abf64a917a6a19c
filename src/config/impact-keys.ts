import * as z from 'zod/mini';
import { key, repositoryPath } from './fields.js';

const paths = z.array(z.string().check(z.minLength(1, 'expected a file, a folder or a glob')));

export const impactKeys = {
  impact: key(
    'What `affected` cannot work out from the source. Entries are written like those of `Source:`.',
    z.strictObject({
      global: key('Files whose every change affects all families.', paths),
      ignore: key('Files that affect no family.', paths),
      footprints: key(
        'The file in which `run --record` keeps footprints. Default: .featuremap/footprints.json.',
        repositoryPath,
      ),
    }),
  ),
};
