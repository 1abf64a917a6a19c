import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program.js';
import { VERBS } from '../../src/grammar/definitions.js';

const below = (command: Command): Command[] => command.commands.flatMap((one) => [one, ...below(one)]);
const nameOf = (command: Command): string => `${command.parent ? `${nameOf(command.parent)} ` : ''}${command.name()}`;

function helpOf(command: Command) {
  let text = '';
  command.configureOutput({ writeOut: (part) => void (text += part) }).outputHelp();
  return text;
}

const program = await createProgram();

test("every command's --help has an example of that command", () => {
  const lacking = below(program).filter(
    (one) =>
      !helpOf(one)
        .split(/^Examples?:$/m)[1]
        ?.includes(nameOf(one)),
  );
  expect(lacking.map(nameOf)).toEqual([]);
});

test('descriptions start in lower case', () => {
  const descriptions = [...below(program).map((one) => one.description()), ...VERBS.map((one) => one.summary)];
  expect(descriptions.filter((text) => !/^[a-z]/.test(text))).toEqual([]);
});
