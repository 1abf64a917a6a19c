/** What a word must look like; values.ts holds the test for each. */
export type ValueType =
  | 'text'
  | 'count'
  | 'seconds'
  | 'method'
  | 'path'
  | 'url'
  | 'statuses'
  | 'pair'
  | 'variable'
  | 'field'
  | 'capture'
  | 'condition'
  | 'headerName'
  | 'header'
  | 'pattern'
  | 'name'
  | 'evidence'
  | 'event'
  | 'events'
  | 'reply';

export interface ValueDefinition {
  /** As `--help` shows it. */
  label: string;
  type: ValueType;
  choices?: readonly string[];
}

export interface FlagDefinition {
  /** Without the dashes. */
  name: string;
  short?: string;
  /** The words that follow it. A `check` is FIELD OP [VALUE]. */
  values: readonly ValueDefinition[] | 'check';
  help: string;
  repeats?: boolean;
  required?: boolean;
  /** Another flag, without which this one would do nothing. */
  needs?: string;
  /** Outside harnesses have it too, with the same meaning. */
  shared?: boolean;
}

/** `flag('query*', 'K=V:pair', '...')`: `*` repeats, `!` is required, and each value is LABEL, LABEL:type or a|b|c. */
export function flag(spec: string, values: string, help: string): FlagDefinition {
  return {
    name: spec.replace(/[*!]$/, ''),
    values: values === 'check' ? values : valuesFrom(values),
    help,
    repeats: spec.endsWith('*'),
    required: spec.endsWith('!'),
  };
}

export function valuesFrom(spec: string): ValueDefinition[] {
  return (spec.match(/\S+/g) ?? []).map((word) => {
    const [label = '', type = 'text'] = word.split(':');
    return label.includes('|')
      ? { label: 'MODE', type: 'text', choices: label.split('|') }
      : { label, type: type as ValueType };
  });
}

export function shared(...flags: FlagDefinition[]): FlagDefinition[] {
  return flags.map((definition) => ({ ...definition, shared: true }));
}

export const RUN = flag('run', 'DIR', 'act on this run (default: $FEATUREMAP_RUN, else the one that launch started)');
export const SAVE = flag('save', 'ID/NAME:evidence', 'keep the redacted result as evidence for a sub-feature');
export const CHECK = flag('check*', 'check', 'assert on a field of the result');
export const FIELD = flag('field', 'FIELD:field', 'print only this field of the result');
export const QUANTIFIED = [
  flag('check-some*', 'check', 'like --check, for at least one item of a list or match of a JSONPath'),
  flag('check-every*', 'check', 'like --check, for every item or match; there must be one'),
];
export const CHECK_FLAGS = [CHECK, ...QUANTIFIED].map(({ name }) => name);
export const ASSIGN = flag(
  'capture*',
  'VARIABLE=FIELD:capture',
  'print only assignments, for eval "$(featuremap ...)"',
);
export const AS = flag('as', 'NAME:name', "call as one of the config's identities, and without the key");
export const UNREDACTED = flag('unsafe-unredacted', '', 'print keys and secrets; what is kept stays redacted');
export const ENV = flag('env*', 'K=V:variable', 'set a variable; ${NAME} is expanded');
export const WAIT = flag('wait', 'SECONDS:seconds', 'wait this long for the assertions to hold');
export const SHOW = flag('show', 'N:count', 'print the last N events (default 10)');

export const QUERY = { ...flag('query*', 'K=V:pair', 'add a query parameter'), short: 'q' };
export const HEADER = flag('header*', 'HEADER:header', "add a header, as 'Name: value'");

export const EXPECT_MIN = flag('expect-min', 'N:count', 'at least N must pass the filters');
export const EXPECT_NONE = flag('expect-none', '', 'none may pass the filters');

/** The timeline assertions, of which `sharedNames` are in the grammar of outside harnesses. */
export function timeline(...sharedNames: string[]): FlagDefinition[] {
  return [
    flag('expect-kind*', 'EVENT:event', 'must occur'),
    flag('expect-no-kind*', 'EVENT:event', 'must not occur'),
    flag('expect-any*', 'EVENTS:events', 'one of these must occur'),
    flag('expect-at-least*', 'N:count EVENT:event', 'must occur at least N times'),
    flag('expect-before*', 'A:event B:event', 'both must occur, the first A before the first B'),
    flag('kinds', 'KIND,KIND', 'filter: only these kinds'),
    flag('contains', 'TEXT', 'filter: only events that hold this text'),
    EXPECT_MIN,
    EXPECT_NONE,
    flag('expect-frames', 'N:count', 'exactly N must pass the filters'),
    flag('kind-field', 'FIELD:field', "the field that holds an event's kind (default: server.kindField, else kind)"),
  ].map((definition) => ({ ...definition, shared: sharedNames.includes(definition.name) }));
}

export const LOG_FLAGS = [
  flag('grep', 'PATTERN:pattern', 'filter: only lines that match'),
  flag('tail', 'N:count', 'print the last N lines (default 50)'),
  EXPECT_MIN,
  EXPECT_NONE,
];
