import { expect, test } from 'vitest';
import { callsOf, read } from './support.js';

test.each([
  ['-d x $U/a --next $U/b -: -X DELETE $U/c', ['POST /a', 'GET /b', 'DELETE /c']],
  ['"$U/{a,c}/x"', ['GET /a/x', 'GET /c/x']],
  ['-g "$U/{a,c}"', ['GET /{a,c}']],
  ['"$U/pets/[1-20]"', [expect.stringMatching(/^GET \/pets\/[^\d[]/)]],
  ['-T dir/file.txt $U/up/ -T b $U/named', ['PUT /up/file.txt', 'PUT /named']],
  ['-T - $U/up/', ['PUT /up/']],
  ['$U/n/../a $U/./b/c/.. $U', ['GET /a', 'GET /b/', 'GET /']],
  ['--path-as-is $U/n/../a', ['GET /n/../a']],
  ['--request-target /a?b=1 $U/other', ['GET /a']],
  [`-X OPTIONS --request-target '*' $U`, []],
])('curl %s', (words, calls) => {
  expect(callsOf(read(`U=$FEATUREMAP_URL\ncurl -f ${words}`))).toEqual(calls);
});
