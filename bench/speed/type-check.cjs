// What reading the server would cost with ts-morph's type checker.
const { Project } = require('ts-morph');

const project = new Project({ tsConfigFilePath: 'tsconfig.json' });
console.log(project.getPreEmitDiagnostics().length);
