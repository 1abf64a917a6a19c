import type { Nodes } from 'mdast';
import type { Comment } from '../model.js';
import type { Document } from './document.js';
import { located, Passage } from './passage.js';

const LEAVES: Nodes['type'][] = ['paragraph', 'heading', 'html', 'tableRow'];

export function readComments(document: Document): Comment[] {
  if (!document.text.includes('<!--')) return [];
  const comments: Comment[] = [];
  /** Comments on lines of their own, until the block that they are about turns up. */
  let waiting: Comment[] = [];
  const linesOf = (node: Nodes): Comment['target'] => {
    const { line, endLine } = document.spanOf(node);
    return { line, endLine };
  };

  const visit = (node: Nodes, block: Nodes): void => {
    const passage = LEAVES.includes(node.type) ? Passage.of(document, node) : undefined;
    const alone = node.type === 'html' && passage?.prose.trim() === '';
    if (!alone && node.type !== 'list') {
      for (const comment of waiting) comment.target = linesOf(node);
      waiting = [];
    }
    for (const found of passage?.comments ?? []) {
      const comment = { ...located(found), target: linesOf(block) };
      comments.push(comment);
      if (alone) waiting.push(comment);
    }
    if (passage || !('children' in node)) return;
    // A comment in a bullet's first paragraph is about the whole bullet.
    node.children.forEach((child, index) => visit(child, node.type === 'listItem' && index === 0 ? node : child));
  };
  visit(document.root, document.root);
  return comments;
}
