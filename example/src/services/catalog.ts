import { checkName, conflict, found, Store } from '../lib/index.js';
import type { Task } from './tasks.js';

export interface Template {
  name: string;
  task: Task;
}

export interface Label {
  name: string;
  color: string;
}

const templates = new Store<Template>('templates');
const labels = new Store<Label>('labels');

export function createTemplate(name: string, task: Task): Template {
  if (templates.lookup(checkName(name))) throw conflict(`The template ${name} exists`);
  return templates.save(name, { name, task });
}

export function listTemplates(): Template[] {
  return templates.all();
}

/** The template's task, with each `{{key}}` in its text filled in. */
export function fillTemplate(name: string, values: Record<string, string>): Task {
  const { task } = found(templates.lookup(name), 'template');
  const known = new Map(Object.entries(values));
  return { ...task, text: task.text?.replace(/\{\{(\w+)\}\}/g, (whole, key: string) => known.get(key) ?? whole) };
}

export function putLabel(name: string, color: string): Label {
  return labels.save(checkName(name), { name, color: color.toLowerCase() });
}

export function listLabels(prefix: string): Label[] {
  return labels.all().filter((label) => label.name.startsWith(prefix));
}
