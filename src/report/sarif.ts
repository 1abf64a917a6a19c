import type { CheckResult } from '../check/check.js';
import { gist } from '../lint/recognise.js';
import type { Finding, Location, Rule } from '../lint/rule.js';
import { inFolder } from '../repo/paths.js';
import { fingerprint } from '../support/hash.js';

const LEVELS = { error: 'error', warn: 'warning', off: 'none' };

/** A SARIF 2.1.0 log. `rules` holds every rule that a finding names, and `folder` is the project's in the repository. */
export function sarifLog({ findings, notes }: CheckResult, rules: readonly Rule[], folder = ''): object {
  const names = rules.map((rule) => rule.name);
  const fingerprintOf = fingerprinter();
  const results = findings.map((finding) => ({
    ruleId: finding.rule,
    ruleIndex: names.indexOf(finding.rule),
    level: LEVELS[finding.severity],
    message: plainMessage(finding.help ? `${finding.message}\n${finding.help}` : finding.message),
    locations: [location(finding, folder)],
    relatedLocations: finding.related.map((other, id) => ({
      id,
      ...location(other, folder),
      message: plainMessage(other.message),
    })),
    partialFingerprints: fingerprintsOf(fingerprintOf(finding)),
  }));
  const toolExecutionNotifications = notes.map((note) => ({ level: 'note', message: plainMessage(note) }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'featuremap', version: VERSION, rules: rules.map(descriptor) } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        columnKind: 'utf16CodeUnits',
        results,
      },
    ],
  };
}

/** GitHub tells alerts apart by `primaryLocationLineHash` alone. */
function fingerprintsOf(value: string): object {
  return { 'featuremap/v1': value, primaryLocationLineHash: value };
}

/** Free of line numbers. Findings of one file that say the same are told apart by their order. */
function fingerprinter(): (finding: Finding) => string {
  const seen = new Map<string, number>();
  return (finding) => {
    const hash = fingerprint(`${finding.file}\0${gist(finding)}`);
    seen.set(hash, (seen.get(hash) ?? 0) + 1);
    return `${hash}:${seen.get(hash)}`;
  };
}

function descriptor({ name, summary, description, defaultSeverity }: Rule): object {
  const [short, long] = [summary || name, description || summary || name].map(withoutPlaceholders);
  return {
    id: name,
    shortDescription: { text: short },
    fullDescription: { text: short },
    help: { text: long, markdown: long },
    defaultConfiguration: { enabled: defaultSeverity !== 'off', level: LEVELS[defaultSeverity] },
  };
}

function location({ file, line, column, endLine, endColumn }: Location, folder: string): object {
  return {
    physicalLocation: {
      artifactLocation: {
        uri: inFolder(folder, file).split('/').map(encodeURIComponent).join('/'),
        uriBaseId: '%SRCROOT%',
      },
      region: { startLine: line, startColumn: column, endLine, endColumn },
    },
  };
}

/** SARIF reads `[text](target)` as a link even in plain text. */
function plainMessage(text: string): { text: string } {
  return { text: withoutPlaceholders(text.includes('](') ? text.replace(/[\\[\]]/g, '\\$&') : text) };
}

/** A single brace starts a placeholder (SARIF 3.11.5). */
function withoutPlaceholders(text: string): string {
  return text.replace(/[{}]/g, '$&$&');
}
