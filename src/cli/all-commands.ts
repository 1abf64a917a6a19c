// Every command but the control verbs, bundled as one precompiled file. Its modules still run only when imported.
import { enter } from './entry.js';
import { runProgram } from './program.js';

void enter(runProgram);
