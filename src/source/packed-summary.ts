import type { Expression, FunctionExpression, ModuleSummary, Statement } from './summary.js';

// Most of a summary is the bodies of functions that start-up never calls. In the cache they are text, and are parsed
// only when somebody looks.

type Convert = (node: FunctionExpression) => FunctionExpression;

export interface PackedSummary {
  /** Its functions' bodies are empty. */
  shell: ModuleSummary;
  bodies: string[];
}

export function pack(summary: ModuleSummary): PackedSummary {
  const bodies: string[] = [];
  const shell = withFunctions(summary, (node) => {
    bodies.push(JSON.stringify(node.body));
    return { ...node, body: [] };
  });
  return { shell, bodies };
}

export function unpack({ shell, bodies }: PackedSummary): ModuleSummary {
  let next = 0;
  return withFunctions(shell, (node) => {
    const text = bodies[next++] as string;
    let body: Statement[] | undefined;
    return {
      ...node,
      get body(): Statement[] {
        return (body ??= JSON.parse(text) as Statement[]);
      },
    };
  });
}

/** Replaces the functions that are declared at the top, and the methods of the classes there. */
function withFunctions(summary: ModuleSummary, convert: Convert): ModuleSummary {
  const inValue = (value: Expression): Expression => {
    if (value.kind === 'function') return convert(value);
    if (value.kind !== 'class') return value;
    const members = value.members.map((member) =>
      member.kind === 'method' ? { ...member, value: convert(member.value) } : member,
    );
    return { ...value, members };
  };
  const body = summary.body.map((statement) =>
    statement.kind === 'declare' && statement.value ? { ...statement, value: inValue(statement.value) } : statement,
  );
  return { ...summary, body };
}
