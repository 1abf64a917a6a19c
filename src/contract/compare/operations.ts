import { unique } from '../../support/collections.js';
import {
  responseFor,
  schemaFor,
  type Content,
  type Operation,
  type OperationParameter,
  type Response,
} from '../contract.js';
import { isJsonType } from '../media-types.js';
import type { Schema } from '../schema/model.js';
import { presenceDifferences, type Difference, type Direction } from './change.js';
import { SchemaComparison } from './schemas.js';
import { flowDifferences, securityDifferences } from './security.js';
import { coversAsText, type TextForm } from './text.js';
import { describeChange } from './values.js';

export interface OperationDifference extends Difference {
  place: string;
  /** `schema`: inside a body's or parameter's schema. `shared`: inside a named one, which other operations may use. */
  scope: 'operation' | 'schema' | 'shared';
}

/** Compares versions of operations. One instance serves a whole document, so that shared schemas are compared once. */
export class OperationComparison {
  private readonly schemas = { request: new SchemaComparison('request'), response: new SchemaComparison('response') };
  private readonly asked: Direction;
  private readonly answered: Direction;
  private reversed?: OperationComparison;

  /** In a webhook or callback the roles are swapped: the client is sent the request, and sends the response. */
  constructor(isOutgoing = false) {
    [this.asked, this.answered] = isOutgoing ? ['response', 'request'] : ['request', 'response'];
  }

  /** Of webhooks or callbacks, each with its key. */
  outgoing(
    subject: 'webhook' | 'callback',
    before: ReadonlyMap<string, Operation> = new Map(),
    after: ReadonlyMap<string, Operation> = new Map(),
  ): [key: string, OperationDifference][] {
    return unique([...before.keys(), ...after.keys()]).flatMap((key) => {
      const [old, now] = [before.get(key), after.get(key)];
      const verb = now ? 'added' : 'removed';
      const differences =
        old && now
          ? (this.reversed ??= new OperationComparison(true)).differences(old, now)
          : at('', [{ kind: `${subject}-${verb}`, text: verb, breaking: !now }]);
      return differences.map((difference): [string, OperationDifference] => [
        key,
        difference.scope === 'shared'
          ? difference
          : { ...difference, place: `${subject} ${key} ${difference.place}`.trim() },
      ]);
    });
  }

  differences(before: Operation, after: Operation): OperationDifference[] {
    const deprecation: Difference = { kind: 'operation-deprecated', text: 'operation deprecated', breaking: false };
    return [
      ...at('', after.deprecated && !before.deprecated ? [deprecation] : []),
      ...at('security', [
        ...securityDifferences(before.security, after.security),
        ...flowDifferences(before.flows, after.flows),
      ]),
      ...this.parameters(
        before.parameters,
        after.parameters,
        this.asked,
        'parameter',
        ({ location, name }) => `${location} parameter ${name}`,
      ),
      ...this.body(before, after),
      ...this.responses(before, after),
      ...this.outgoing('callback', before.callbacks, after.callbacks).map(([, difference]) => difference),
    ];
  }

  private parameters(
    before: ReadonlyMap<string, OperationParameter>,
    after: ReadonlyMap<string, OperationParameter>,
    direction: Direction,
    subject: 'parameter' | 'header',
    placeOf: (parameter: OperationParameter) => string,
  ): OperationDifference[] {
    return unique([...before.keys(), ...after.keys()]).flatMap((key) => {
      const [old, now] = [before.get(key), after.get(key)];
      const parameter = (now ?? old) as OperationParameter;
      const place = placeOf(parameter);
      // The path has its parameters, whether or not the document describes them.
      const presence =
        parameter.location === 'path' ? [] : at(place, presenceDifferences(subject, old, now, direction));
      if (!old || !now) return presence;
      return [
        ...presence,
        ...at(place, styleDifferences(old, now)),
        ...this.schema(old.schema, now.schema, direction, place, textFormOf(direction === 'request' ? now : old)),
      ];
    });
  }

  private body({ body: old }: Operation, { body: now }: Operation): OperationDifference[] {
    const place = 'request body';
    if (!old && !now) return [];
    const isSent = this.asked === 'request';
    if (!now) return at(place, [{ kind: 'body-removed', text: 'removed', breaking: !isSent }]);
    if (!old)
      return at(place, [
        { kind: 'body-added', text: now.required ? 'added, and required' : 'added', breaking: isSent && now.required },
      ]);
    const standing = now.required ? 'required' : 'optional';
    const change: Difference = {
      kind: `body-${standing}`,
      text: `became ${standing}`,
      breaking: isSent === now.required,
    };
    return [
      ...at(place, old.required === now.required ? [] : [change]),
      ...this.content(old.content, now.content, this.asked, place),
    ];
  }

  private responses(before: Operation, after: Operation): OperationDifference[] {
    return unique([...before.responses.keys(), ...after.responses.keys()]).flatMap((status) => {
      const place = `response ${status}`;
      const [old, now] = [before.responses.get(status), after.responses.get(status)];
      if (old && now) return this.response(old, now, place);
      if (now) {
        const earlier = isSuccess(status) ? successFor(before, status) : undefined;
        const added = at(place, [{ kind: 'status-added', text: 'added', breaking: false }]);
        return earlier ? [...added, ...this.response(earlier, now, place)] : added;
      }
      const successor = isSuccess(status) ? successFor(after, status) : undefined;
      const isNarrowed = status.endsWith('XX') && [...after.responses.keys()].some((other) => other[0] === status[0]);
      const wasOnlyAnswer =
        status === 'default' && ![...before.responses.keys(), ...after.responses.keys()].some(isSuccess);
      const breaking = wasOnlyAnswer || (isSuccess(status) && !successor && !isNarrowed);
      const removed = at(place, [{ kind: 'status-removed', text: 'removed', breaking }]);
      return old && successor ? [...removed, ...this.response(old, successor, place)] : removed;
    });
  }

  private response(before: Response, after: Response, place: string): OperationDifference[] {
    return [
      ...this.parameters(
        before.headers,
        after.headers,
        this.answered,
        'header',
        ({ name }) => `${place} header ${name}`,
      ),
      ...this.content(before.content, after.content, this.answered, `${place} body`),
    ];
  }

  private content(before: Content, after: Content, direction: Direction, place: string): OperationDifference[] {
    return unique([...before.keys(), ...after.keys()]).flatMap((type) => {
      const [old, now] = [schemaFor(before, type), schemaFor(after, type)];
      const inside =
        old && now ? this.schema(old, now, direction, place, isTextual(type) ? 'document' : undefined) : [];
      if (before.has(type) && after.has(type)) return inside;
      // An answer of any type that becomes one of a named type promises more, not less.
      const isNarrowed =
        direction === 'response' && [...after.keys()].some((other) => schemaFor(before, other) === old);
      const difference: Difference = after.has(type)
        ? { kind: 'media-type-added', text: `${type} added`, breaking: false }
        : { kind: 'media-type-removed', text: `${type} removed`, breaking: !now && !isNarrowed };
      return [...at(place, [difference]), ...inside];
    });
  }

  private schema(
    before: Schema,
    after: Schema,
    direction: Direction,
    place: string,
    form?: TextForm,
  ): OperationDifference[] {
    const comparison = this.schemas[direction];
    const found = comparison
      .differences(before, after)
      // A URL or header cannot hold a null. Generators write one to say that the parameter is optional.
      .filter(({ kind, label }) => !(form && form !== 'document' && kind.startsWith('nullable') && label.path === ''));
    const isSafe = (whole: Schema, part: Schema): boolean =>
      !(direction === 'request' ? comparison.differences(part, whole) : comparison.differences(whole, part)).some(
        ({ breaking }) => breaking,
      );
    const [whole, part] = direction === 'request' ? [after, before] : [before, after];
    const isSameText =
      form !== undefined && found.some(({ breaking }) => breaking) && coversAsText(whole, part, form, isSafe);
    return found.map(({ label: { owner, path }, ...difference }) => ({
      ...difference,
      breaking: difference.breaking && !isSameText,
      place: (owner ?? place) + path,
      scope: owner === undefined ? 'schema' : 'shared',
    }));
  }
}

function textFormOf({ style }: OperationParameter): TextForm {
  return style.includes('/') ? 'encoded' : style === 'form, exploded' ? 'repeated' : 'joined';
}

function isTextual(type: string): boolean {
  return /^text\/|[/+]xml\b/.test(type) && !isJsonType(type);
}

function at(place: string, differences: readonly Difference[]): OperationDifference[] {
  return differences.map((difference) => ({ ...difference, place, scope: 'operation' }));
}

function isSuccess(status: string): boolean {
  return /^[123]/.test(status);
}

/** Beside a listed success, `default` describes errors. */
function successFor(operation: Operation, status: string): Response | undefined {
  const response = responseFor(operation, status);
  const isForErrors =
    response === operation.responses.get('default') && [...operation.responses.keys()].some(isSuccess);
  return isForErrors ? undefined : response;
}

/** `form` and `simple` write a single value the same way, exploded or not, and `simple` a list too. */
function styleDifferences(before: OperationParameter, after: OperationParameter): Difference[] {
  const styleOf = ({ style }: OperationParameter): string => {
    const isCompound = before.schema.variants.some(
      ({ object, array }) => object ?? (array && !style.startsWith('simple')),
    );
    return isCompound ? style : style.replace(', exploded', '');
  };
  if (styleOf(before) === styleOf(after)) return [];
  return [{ kind: 'style-changed', text: describeChange('style', before.style, after.style), breaking: true }];
}
