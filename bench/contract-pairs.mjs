// Pairs of small OpenAPI documents, model-labelled from the specification and from the calls in docs/contract.md.
// `same`: one contract in two spellings. `safe`: it changed, and no client breaks. `breaking`: a client can break.
// `disputed` marks the labels on which tools and people disagree.

const string = { type: 'string' };
const integer = { type: 'integer' };
const number = { type: 'number' };
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const object = (properties, required) => ({ type: 'object', properties, ...(required && { required }) });
const array = (items, rest) => ({ type: 'array', items, ...rest });
const oneOf = (...members) => ({ oneOf: members });
const anyOf = (...members) => ({ anyOf: members });
const allOf = (...members) => ({ allOf: members });
const choice = (...values) => ({ type: 'string', enum: values });
const json = (schema) => ({ 'application/json': { schema } });
const answer = (schema) => ({ description: 'An answer.', ...(schema && { content: json(schema) }) });
const query = (name, rest) => ({ name, in: 'query', schema: string, ...rest });

const document = (paths, rest) => ({ openapi: '3.1.0', info: { title: 'Pets', version: '1' }, paths, ...rest });
const post = (fields) => ({ post: { responses: { 200: answer() }, ...fields } });
const operation = (fields, rest) => document({ '/pets': post(fields) }, rest);
const withSchemas = (schemas) => schemas && { components: { schemas } };
const takes = (schema, schemas) => operation({ requestBody: { content: json(schema) } }, withSchemas(schemas));
const gives = (schema, schemas) => operation({ responses: { 200: answer(schema) } }, withSchemas(schemas));
const both = (schema, schemas) =>
  operation({ requestBody: { content: json(schema) }, responses: { 200: answer(schema) } }, withSchemas(schemas));
const params = (...parameters) => operation({ parameters });
const statuses = (...codes) => operation({ responses: Object.fromEntries(codes.map((code) => [code, answer()])) });
const media = (...types) => Object.fromEntries(types.map((type) => [type, { schema: string }]));
const accepts = (...types) => operation({ requestBody: { content: media(...types) } });
const offers = (...types) => operation({ responses: { 200: { ...answer(), content: media(...types) } } });
const headers = (described) => operation({ responses: { 200: { ...answer(), headers: described } } });
const byId = (name, schema = string) =>
  document({ [`/pets/{${name}}`]: post({ parameters: [{ name, in: 'path', required: true, schema }] }) });
const v30 = (written) => ({ ...written, openapi: '3.0.3' });

const key = { type: 'apiKey', in: 'header', name: 'X-Key' };
const oauth = { type: 'oauth2', flows: { clientCredentials: { tokenUrl: '/token', scopes: { read: '', write: '' } } } };
const secured = (security, securitySchemes = { key, oauth }) =>
  operation({ security }, { components: { securitySchemes } });

const cat = object({ kind: { const: 'cat' }, lives: integer }, ['kind']);
const dog = object({ kind: { const: 'dog' }, tricks: array(string) }, ['kind']);
const tree = (id) => ({
  Node: allOf(object({ id }), object({ parent: allOf(ref('Node')), children: array(ref('Node')) })),
});
const circle = (id) => ({ A: object({ b: ref('B') }), B: object({ a: ref('A'), id }) });
const ownMember = (id) => ({ Node: allOf(ref('Node'), object({ id })) });
const family = (lives) => ({
  Pet: { ...object({ name: string }), ...oneOf(ref('Cat'), ref('Dog')) },
  Cat: allOf(ref('Pet'), object({ kind: { const: 'cat' }, lives })),
  Dog: allOf(ref('Pet'), dog),
});

const served = (url) => operation({}, { servers: [{ url }] });
const versions = (first) =>
  operation({
    requestBody: {
      content: { 'application/json; version=1': { schema: first }, 'application/json; version=2': { schema: string } },
    },
  });
const kinds = { Cat: object({ kind: string, lives: integer }), Dog: object({ kind: string, tricks: integer }) };
const mapped = (key) =>
  both(
    {
      ...oneOf(ref('Cat'), ref('Dog')),
      discriminator: { propertyName: 'kind', mapping: { [key]: ref('Cat').$ref, dog: 'Dog' } },
    },
    kinds,
  );
const inherited = (children) => ({
  Pet: { ...object({ kind: string }), discriminator: { propertyName: 'kind' } },
  ...Object.fromEntries(Object.entries(children).map(([name, own]) => [name, allOf(ref('Pet'), object(own))])),
});
const flows = (...names) =>
  secured([{ oauth: [] }], { oauth: { type: 'oauth2', flows: Object.fromEntries(names.map((name) => [name, {}])) } });
const sends = (schema) => post({ requestBody: { content: json(schema) } });
const webhook = (schema, name = 'petAdded') => operation({}, { webhooks: { [name]: sends(schema) } });
const callback = (schema, name = 'done') =>
  operation({ callbacks: { [name]: { '{$request.body#/url}': sends(schema) } } });
const streams = (itemSchema) =>
  operation({ responses: { 200: { ...answer(), content: { 'application/jsonl': { itemSchema } } } } });
const further = (...methods) =>
  document({ '/pets': { additionalOperations: Object.fromEntries(methods.map((method) => [method, post().post])) } });
const limit = (schema, rest) => params(query('limit', { schema, ...rest }));
const wholeQuery = (name) => params({ name, in: 'querystring', required: true, content: json(string) });
const either = [object({ a: string }, ['a']), object({ b: string }, ['b'])];

const pair = (label, name, before, after, disputed = false) => ({ name, label, before, after, disputed });

/** A schema that allows less afterwards. Read in both directions and both ways round, it gives four pairs. */
const narrowing = (name, wide, narrow, disputed = false) => [
  pair('breaking', `request: ${name}`, takes(wide), takes(narrow)),
  pair('safe', `response: ${name}`, gives(wide), gives(narrow)),
  pair('safe', `request: ${name}, undone`, takes(narrow), takes(wide)),
  pair('breaking', `response: ${name}, undone`, gives(narrow), gives(wide), disputed),
];
const respelling = (name, before, after) => pair('same', name, both(before), both(after));

export const PAIRS = [
  pair(
    'same',
    'only descriptions change',
    operation({ summary: 'Add' }),
    operation({ summary: 'Add one', description: 'A pet.' }),
  ),
  pair('same', 'a path parameter is renamed', byId('id'), byId('petId')),
  pair('same', 'a schema moves behind a reference', both(cat), both(ref('Cat'), { Cat: cat })),
  pair('same', 'a schema is renamed', both(ref('Cat'), { Cat: cat }), both(ref('Kitten'), { Kitten: cat })),
  pair('same', 'an unused schema changes', both(string, { Spare: string }), both(string, { Spare: integer })),
  pair(
    'same',
    'nullable becomes a type list',
    v30(both({ ...string, nullable: true })),
    both({ type: ['string', 'null'] }),
  ),
  pair(
    'same',
    'a nullable reference, from 3.0 to 3.1',
    v30(both({ ...allOf(ref('Cat')), nullable: true }, { Cat: cat })),
    both(anyOf(ref('Cat'), { type: 'null' }), { Cat: cat }),
  ),
  pair(
    'same',
    'an exclusive bound, from 3.0 to 3.1',
    v30(both({ ...number, minimum: 0, exclusiveMinimum: true })),
    both({ ...number, exclusiveMinimum: 0 }),
  ),
  pair(
    'same',
    'a file, from 3.0 to 3.1',
    v30(both({ ...string, format: 'binary' })),
    both({ ...string, contentMediaType: 'application/octet-stream' }),
  ),
  pair(
    'same',
    'a schema that refers to itself through allOf',
    both(ref('Node'), tree(string)),
    both(ref('Node'), tree(string)),
  ),
  pair(
    'same',
    'a schema that is its own allOf member',
    both(ref('Node'), ownMember(string)),
    both(ref('Node'), ownMember(string)),
  ),
  pair(
    'same',
    'a cycle is unrolled once',
    both(ref('A'), circle(string)),
    both(object({ b: object({ a: ref('A'), id: string }) }), circle(string)),
  ),
  pair('same', 'parameters are reordered', params(query('a'), query('b')), params(query('b'), query('a'))),
  pair(
    'same',
    'a parameter moves to the path item',
    params(query('a')),
    document({ '/pets': { parameters: [query('a')], ...post() } }),
  ),
  pair(
    'same',
    'a parameter moves behind a reference',
    params(query('a')),
    operation(
      { parameters: [{ $ref: '#/components/parameters/A' }] },
      { components: { parameters: { A: query('a') } } },
    ),
  ),
  pair(
    'same',
    "a parameter's defaults are spelt out",
    params(query('a', { schema: array(string) })),
    params(query('a', { schema: array(string), required: false, style: 'form', explode: true })),
  ),
  pair(
    'same',
    "a header's letter case changes",
    params(query('X-Id', { in: 'header' })),
    params(query('x-id', { in: 'header' })),
  ),
  pair(
    'same',
    'security moves to the top level',
    secured([{ key: [] }]),
    operation({}, { security: [{ key: [] }], components: { securitySchemes: { key } } }),
  ),
  pair('same', 'a security scheme is renamed', secured([{ key: [] }]), secured([{ token: [] }], { token: key })),
  pair(
    'same',
    'a prefix moves to the server URL',
    document({ '/v1/pets': post() }),
    operation({}, { servers: [{ url: '/v1' }] }),
  ),
  pair('same', 'a media type gains a charset', offers('text/plain'), offers('text/plain; charset=utf-8'), true),
  respelling(
    'a property moves between allOf members',
    allOf(object({ a: string, b: string }), object({ c: string })),
    allOf(object({ a: string }), object({ b: string, c: string })),
  ),
  respelling(
    'allOf is flattened',
    allOf(object({ a: string }, ['a']), object({ b: integer })),
    object({ a: string, b: integer }, ['a']),
  ),
  respelling(
    'bounds are split over allOf',
    { ...integer, minimum: 1, maximum: 9 },
    allOf({ ...integer, minimum: 1 }, { maximum: 9 }, { minimum: 0 }),
  ),
  respelling('oneOf is reordered', oneOf(cat, dog), oneOf(dog, cat)),
  respelling('unions are nested', anyOf(string, integer, cat), anyOf(anyOf(cat, string), integer)),
  respelling('oneOf of disjoint members becomes anyOf', oneOf(cat, dog), anyOf(cat, dog)),
  respelling('a type list becomes anyOf', { type: ['string', 'integer'] }, anyOf(integer, string)),
  respelling('an enum is reordered', choice('a', 'b'), choice('b', 'a')),
  respelling('an enum becomes oneOf of constants', choice('a', 'b'), oneOf({ const: 'a' }, { const: 'b' })),
  respelling('an enum of one becomes const', choice('a'), { ...string, const: 'a' }),
  respelling(
    'required is reordered',
    object({ a: string, b: string }, ['a', 'b']),
    object({ b: string, a: string }, ['b', 'a']),
  ),
  respelling('defaults of keywords are spelt out', object({ a: array(string) }), {
    ...object({ a: array(string, { minItems: 0, uniqueItems: false }) }),
    additionalProperties: true,
  }),
  respelling('above 0 becomes at least 1', { ...integer, exclusiveMinimum: 0 }, { ...integer, minimum: 1 }),
  respelling('a member that adds nothing goes', anyOf(string, choice('a')), string),

  ...narrowing('number becomes integer', number, integer),
  ...narrowing('null is no longer allowed', object({ a: { type: ['string', 'null'] } }), object({ a: string })),
  ...narrowing('a property becomes required', object({ a: string }), object({ a: string }, ['a'])),
  ...narrowing('an enum loses a value', choice('a', 'b'), choice('a'), true),
  ...narrowing('a string becomes an enum', string, choice('a', 'b'), true),
  ...narrowing('maxLength falls', { ...string, maxLength: 20 }, { ...string, maxLength: 10 }),
  ...narrowing('a minimum becomes exclusive', { ...number, minimum: 0 }, { ...number, exclusiveMinimum: 0 }),
  ...narrowing('an array gains minItems', array(string), array(string, { minItems: 1 })),
  ...narrowing('a pattern is added', string, { ...string, pattern: '^[a-z]+$' }),
  ...narrowing('int64 becomes int32', { ...integer, format: 'int64' }, { ...integer, format: 'int32' }),
  ...narrowing('multipleOf doubles', { ...integer, multipleOf: 5 }, { ...integer, multipleOf: 10 }),
  ...narrowing('oneOf loses a member', oneOf(cat, dog), oneOf(cat), true),
  ...narrowing('anyOf becomes one of its members', anyOf(string, integer), string),
  ...narrowing(
    "a map's values get a type",
    { type: 'object', additionalProperties: {} },
    { type: 'object', additionalProperties: string },
  ),

  pair('breaking', 'an operation goes', document({ '/pets': post(), '/toys': post() }), operation()),
  pair('safe', 'an operation comes', operation(), document({ '/pets': post(), '/toys': post() })),
  pair('safe', 'an operation is deprecated', operation(), operation({ deprecated: true })),
  pair('breaking', 'a path gains a trailing slash', operation(), document({ '/pets/': post() })),
  pair(
    'breaking',
    'the base path changes',
    operation({}, { servers: [{ url: '/v1' }] }),
    operation({}, { servers: [{ url: '/v2' }] }),
    true,
  ),
  pair('breaking', 'a renamed path parameter changes type', byId('id'), byId('petId', integer)),
  pair('breaking', 'a required parameter comes', params(), params(query('a', { required: true }))),
  pair('safe', 'an optional parameter comes', params(), params(query('a'))),
  pair('safe', 'a parameter goes', params(query('a')), params(), true),
  pair('breaking', 'a parameter becomes required', params(query('a')), params(query('a', { required: true }))),
  pair('safe', 'a parameter becomes optional', params(query('a', { required: true })), params(query('a'))),
  pair(
    'breaking',
    'a required parameter moves to a header',
    params(query('a', { required: true })),
    params(query('a', { required: true, in: 'header' })),
  ),
  pair(
    'breaking',
    'a list parameter is no longer exploded',
    params(query('a', { schema: array(string) })),
    params(query('a', { schema: array(string), explode: false })),
  ),
  pair(
    'safe',
    "a parameter's default changes",
    params(query('a', { schema: { ...integer, default: 1 } })),
    params(query('a', { schema: { ...integer, default: 2 } })),
    true,
  ),
  pair(
    'breaking',
    'a required body comes',
    operation(),
    operation({ requestBody: { required: true, content: json(cat) } }),
  ),
  pair('safe', 'an optional body comes', operation(), takes(cat)),
  pair(
    'breaking',
    'a body becomes required',
    takes(cat),
    operation({ requestBody: { required: true, content: json(cat) } }),
  ),
  pair('breaking', 'a request media type goes', accepts('text/plain', 'text/csv'), accepts('text/plain')),
  pair('safe', 'a request media type comes', accepts('text/plain'), accepts('text/plain', 'text/csv')),
  pair('safe', 'a request media type becomes a range', accepts('image/png'), accepts('image/*')),
  pair('breaking', 'a response media type goes', offers('text/plain', 'text/csv'), offers('text/plain')),
  pair('breaking', '200 becomes 201', statuses(200), statuses(201)),
  pair('safe', 'an error status comes', statuses(200), statuses(200, 404), true),
  pair('safe', 'an error status goes', statuses(200, 404), statuses(200), true),
  pair('breaking', 'a response loses its body', gives(cat), statuses(200)),
  pair(
    'breaking',
    'a required response header goes',
    headers({ ETag: { required: true, schema: string } }),
    headers({}),
  ),
  pair('safe', 'a response header comes', headers({}), headers({ ETag: { schema: string } })),
  pair(
    'breaking',
    'a response header changes type',
    headers({ Age: { schema: integer } }),
    headers({ Age: { schema: string } }),
  ),
  pair('breaking', 'security comes', secured([]), secured([{ key: [] }])),
  pair('safe', 'security goes', secured([{ key: [] }]), secured([])),
  pair(
    'safe',
    'another way to authenticate comes',
    secured([{ key: [] }]),
    secured([{ key: [] }, { oauth: ['read'] }]),
  ),
  pair(
    'breaking',
    'a further scope is needed',
    secured([{ oauth: ['read'] }]),
    secured([{ oauth: ['read', 'write'] }]),
  ),
  pair(
    'breaking',
    'the API key moves to another header',
    secured([{ key: [] }]),
    secured([{ key: [] }], { key: { ...key, name: 'X-Token' }, oauth }),
  ),
  pair(
    'breaking',
    'request: a required property comes',
    takes(object({ a: string })),
    takes(object({ a: string, b: string }, ['b'])),
  ),
  pair(
    'safe',
    'request: an optional property comes',
    takes(object({ a: string })),
    takes(object({ a: string, b: string })),
  ),
  pair(
    'safe',
    'request: a property of an open object goes',
    takes(object({ a: string, b: string })),
    takes(object({ a: string })),
    true,
  ),
  pair(
    'breaking',
    'request: a property of a closed object goes',
    takes({ ...object({ a: string, b: string }), additionalProperties: false }),
    takes({ ...object({ a: string }), additionalProperties: false }),
  ),
  pair(
    'breaking',
    'request: a key of a map gets another type',
    takes({ ...object({}), additionalProperties: string }),
    takes({ ...object({ a: integer }), additionalProperties: string }),
  ),
  pair(
    'safe',
    'request: a key of a map gets a name',
    takes({ ...object({}), additionalProperties: string }),
    takes({ ...object({ a: string }), additionalProperties: string }),
  ),
  pair(
    'breaking',
    'request: a property falls to the type of the others',
    takes({ ...object({ a: integer }), additionalProperties: string }),
    takes({ ...object({}), additionalProperties: string }),
  ),
  pair('breaking', 'request: an object is closed', takes(cat), takes({ ...cat, additionalProperties: false })),
  pair(
    'safe',
    'a required read-only property comes',
    both(object({ a: string })),
    both(object({ a: string, id: { ...string, readOnly: true } }, ['id'])),
  ),
  pair(
    'safe',
    'request: two alternatives become one that covers both',
    takes(anyOf(object({ a: string }, ['a']), object({ b: string }, ['b']))),
    takes(object({ a: string, b: string })),
  ),
  pair(
    'safe',
    'response: a required property comes',
    gives(object({ a: string })),
    gives(object({ a: string, b: string }, ['b'])),
  ),
  pair(
    'breaking',
    'response: a required property goes',
    gives(object({ a: string, b: string }, ['b'])),
    gives(object({ a: string })),
  ),
  pair(
    'breaking',
    'response: an optional property goes',
    gives(object({ a: string, b: string })),
    gives(object({ a: string })),
    true,
  ),
  pair(
    'breaking',
    'response: a field becomes nullable in 3.0',
    v30(gives(object({ a: string }))),
    v30(gives(object({ a: { ...string, nullable: true } }))),
  ),
  pair('breaking', "response: an array's items change type", gives(array(string)), gives(array(integer))),
  pair(
    'breaking',
    "a tuple's second item changes type",
    gives(array(false, { prefixItems: [string, string] })),
    gives(array(false, { prefixItems: [string, integer] })),
  ),
  pair(
    'breaking',
    'a type changes in a schema that refers to itself through allOf',
    both(ref('Node'), tree(string)),
    both(ref('Node'), tree(integer)),
  ),
  pair(
    'breaking',
    'a type changes in a schema that is its own allOf member',
    both(ref('Node'), ownMember(string)),
    both(ref('Node'), ownMember(integer)),
  ),
  pair(
    'breaking',
    'a type changes in a cycle of two',
    gives(ref('A'), circle(string)),
    gives(ref('A'), circle(integer)),
  ),
  pair(
    'breaking',
    'a type changes in a subtype that its parent lists',
    both(ref('Pet'), family(integer)),
    both(ref('Pet'), family(string)),
  ),
  pair(
    'breaking',
    'a type changes inside a reordered oneOf',
    gives(oneOf(cat, dog)),
    gives(oneOf(dog, object({ ...cat.properties, lives: string }, ['kind']))),
  ),

  pair('breaking', 'a relative server URL changes', served('v1'), served('v2')),
  pair('same', 'a relative server URL is respelt', served('./v1.0/'), served('example.com/v1.0')),
  pair('breaking', 'the first of two versions of a media type changes', versions(string), versions(integer)),
  pair(
    'breaking',
    'a literal segment with a colon changes',
    document({ '/jobs/:cancel': post() }),
    document({ '/jobs/:abort': post() }),
  ),
  pair(
    'same',
    'a described parameter is written with a colon',
    byId('id'),
    document({ '/pets/:id': byId('id').paths['/pets/{id}'] }),
  ),
  pair('breaking', "a key of a discriminator's mapping changes", mapped('cat'), mapped('feline')),
  pair(
    'breaking',
    'a child of a discriminated base changes',
    gives(ref('Pet'), inherited({ Cat: { lives: integer } })),
    gives(ref('Pet'), inherited({ Cat: { lives: string } })),
  ),
  pair(
    'breaking',
    'a child of a discriminated base is renamed',
    takes(ref('Pet'), inherited({ Cat: { lives: integer } })),
    takes(ref('Pet'), inherited({ Feline: { lives: integer } })),
  ),
  pair(
    'safe',
    'request: a discriminated base gains a child',
    takes(ref('Pet'), inherited({ Cat: {} })),
    takes(ref('Pet'), inherited({ Cat: {}, Dog: { tricks: integer } })),
  ),
  pair(
    'same',
    'a child is used, and its sibling changes',
    both(ref('Cat'), inherited({ Cat: {}, Dog: { a: integer } })),
    both(ref('Cat'), inherited({ Cat: {}, Dog: { a: string } })),
  ),
  ...narrowing('an overlapping anyOf becomes oneOf', anyOf(integer, number), oneOf(integer, number)),
  pair('breaking', 'an anyOf of untagged objects becomes oneOf', takes(anyOf(...either)), takes(oneOf(...either))),
  pair('safe', 'an object becomes one of two', takes(either[0]), takes(oneOf(...either))),
  pair('breaking', 'an OAuth flow is replaced', flows('password'), flows('clientCredentials')),
  pair('safe', 'an OAuth flow is added', flows('password'), flows('password', 'clientCredentials')),
  ...narrowing(
    'unevaluatedItems: false is added',
    { prefixItems: [string] },
    { prefixItems: [string], unevaluatedItems: false },
  ),
  respelling('unevaluatedItems beside items', array(string), array(string, { unevaluatedItems: false })),
  pair('breaking', 'a webhook may send more', webhook(integer), webhook(number)),
  pair('safe', 'a webhook sends less', webhook(number), webhook(integer)),
  pair('breaking', 'a webhook is renamed', webhook(string), webhook(string, 'petCame')),
  pair('breaking', 'a callback may send more', callback(integer), callback(number)),
  pair('same', 'a callback is renamed', callback(string), callback(string, 'finished')),
  pair('breaking', 'an additional operation goes', further('COPY', 'LINK'), further('COPY')),
  pair('breaking', "a stream's items change", streams(string), streams(integer)),
  pair(
    'same',
    'an Authorization parameter is required',
    params(),
    params({ name: 'Authorization', in: 'header', required: true }),
  ),
  pair('safe', 'a query integer becomes a string', limit(integer), limit(string)),
  pair('breaking', 'a query integer becomes a short string', limit(integer), limit({ ...string, maxLength: 2 })),
  pair('safe', 'query integers become strings', limit(array(integer)), limit(array(string))),
  pair('safe', 'a query scalar becomes an exploded array', limit({ type: ['integer', 'null'] }), limit(array(integer))),
  pair('breaking', 'a query string becomes an array of integers', limit(string), limit(array(integer))),
  pair('breaking', 'a query string becomes a joined array', limit(string), limit(array(string), { explode: false })),
  pair(
    'same',
    'a simple array is exploded',
    limit(array(string), { in: 'header' }),
    limit(array(string), { in: 'header', explode: true }),
  ),
  pair('same', 'a querystring parameter is renamed', wholeQuery('a'), wholeQuery('b')),
  pair(
    'safe',
    'request: a pattern now matches anything',
    takes({ ...string, pattern: '^a' }),
    takes({ ...string, pattern: '.*' }),
  ),
  pair(
    'breaking',
    'request: an extensible enum loses a value',
    takes({ ...string, 'x-extensible-enum': ['a', 'b'] }),
    takes({ ...string, 'x-extensible-enum': ['a'] }),
  ),
];
