// A family's recipes that are `blocked: draft`, and which of them may be written anew.
import type { Family, Recipe } from '../../map/model.js';
import { readText, type Tree } from '../../repo/tree.js';
import { parseRoute, routeKey, spellRoute, type Route } from '../../routes/route.js';
import { RouteMatcher } from '../../routes/match.js';
import { PURPOSES, type Aim } from '../plan/planner.js';
import { isStub } from '../stub.js';
import { sealedSubject, type Bullet } from './bullet.js';

/** The subject of a recipe that came from a recording. It is replayed as it stands, and never planned anew. */
export const RECORDED = 'recorded';

/** A draft whose script nobody has worked on. */
export interface Slot extends Pick<Bullet, 'label' | 'prose' | 'requires' | 'script'> {
  recipe: Recipe;
  id: string;
  /** Absent for a recorded one. */
  aim?: Aim;
}

export interface Drafts {
  slots: Slot[];
  /** Someone has begun to write these. */
  edited: Recipe[];
}

export function subjectOf({ route, purpose }: Aim): string {
  return purpose === 'success' ? spellRoute(route) : `${spellRoute(route)}, ${purpose}`;
}

/** `routes` each have a method that can be sent. */
export function readDrafts(tree: Tree, family: Family, routes: readonly Route[]): Drafts {
  const lines = (readText(tree, family.file) ?? '').split('\n');
  const matcher = new RouteMatcher(routes);
  const named = (text: string): Route | undefined => {
    const route = parseRoute(text);
    return route && routes.find((other) => routeKey(other) === routeKey(route));
  };

  function slotOf(recipe: Recipe): Slot | undefined {
    const { blocks, span, ids, title, endLine } = recipe;
    const [block] = blocks;
    const [id] = ids;
    const script = block?.code.trimEnd().split('\n') ?? [];
    const isLast =
      !block || lines.slice(block.line + script.length, endLine).every((line) => /^\s*(`{3,}|~{3,})?\s*$/.test(line));
    if (!id || blocks.length > 1 || !isLast) return undefined;

    const head = lines.slice(span.line - 1, block ? block.line - 2 : endLine).join('\n');
    const [, label = '', , after = ''] = /^((\*\*|__).*?\2)(.*)$/s.exec(head.slice(span.column - 1)) ?? [];
    const requires = recipe.requires.map(({ text }) => text);
    const prose = after
      .trim()
      .split('\n')
      .map((line) => line.trim())
      .filter((line) => !/^Requires:( `[\w.-]+`,?)+$/.test(line));
    const parts = {
      recipe,
      id: id.text,
      label: label.replace(/,\s*blocked:\s*draft/i, ''),
      prose: prose.join('') === '' ? [] : prose.join('\n').trim().split('\n'),
      requires,
    };

    const subject = sealedSubject(requires, script);
    if (subject === RECORDED) return { ...parts, script: script.slice(1) };
    if (subject !== undefined) {
      const purpose = PURPOSES.find((one) => subject.endsWith(`, ${one}`)) ?? 'success';
      const route = named(subject.replace(`, ${purpose}`, ''));
      return route && { ...parts, script: script.slice(1), aim: { route, purpose } };
    }
    if (label === '' || requires.length > 0 || (block && !isStub(script.join('\n').trim()))) return undefined;
    const [, method = '', path = ''] = / (api \S+|ws listen) '?([^\s']+)/.exec(script.join('')) ?? [];
    const [called] = matcher.match(method.startsWith('ws') ? 'WS' : method.slice('api '.length), path);
    const titled = named(/[A-Z]+ \/[^\s`]*/.exec(title)?.[0] ?? '');
    const route = called && titled?.method !== called.method ? called : (titled ?? called);
    return route && { ...parts, script, aim: { route, purpose: 'success' } };
  }

  const drafts = family.recipes.filter(isDraft).map((recipe) => ({ recipe, slot: slotOf(recipe) }));
  return {
    slots: drafts.flatMap(({ slot }) => slot ?? []),
    edited: drafts.filter(({ slot }) => !slot).map(({ recipe }) => recipe),
  };
}

export function isDraft({ blocked }: Pick<Recipe, 'blocked'>): boolean {
  return blocked?.reason === 'draft';
}
