import type { CheckResult } from '../check/check.js';
import { gist } from '../lint/recognise.js';
import type { Finding, Location, Rule } from '../lint/rule.js';
import { fingerprint } from '../support/hash.js';

const LEVELS = { error: 'error', warn: 'warning', off: 'none' };

/** A SARIF 2.1.0 log. `rules` holds every rule that a finding names. */
export function sarifLog({ findings, notes }: CheckResult, rules: readonly Rule[]): object {
  const names = rules.map((rule) => rule.name);
  const fingerprintOf = fingerprinter();
  const results = findings.map((finding) => ({
    ruleId: finding.rule,
    ruleIndex: names.indexOf(finding.rule),
    level: LEVELS[finding.severity],
    message: plainMessage(finding.help ? `${finding.message}\n${finding.help}` : finding.message),
    locations: [location(finding)],
    relatedLocations: finding.related.map((other, id) => ({
      id,
      ...location(other),
      message: plainMessage(other.message),
    })),
    partialFingerprints: { 'featuremap/v1': fingerprintOf(finding) },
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
  const short = summary || name;
  return {
    id: name,
    shortDescription: { text: short },
    fullDescription: { text: short },
    help: { text: description || short, markdown: description || short },
    defaultConfiguration: { enabled: defaultSeverity !== 'off', level: LEVELS[defaultSeverity] },
  };
}

function location({ file, line, column, endLine, endColumn }: Location): object {
  return {
    physicalLocation: {
      artifactLocation: { uri: file.split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' },
      region: { startLine: line, startColumn: column, endLine, endColumn },
    },
  };
}

/** SARIF reads `[text](target)` as a link even in plain text. */
function plainMessage(text: string): { text: string } {
  return { text: text.includes('](') ? text.replace(/[\\[\]]/g, '\\$&') : text };
}
