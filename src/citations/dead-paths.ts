import type { Citation } from '../map/citation.js';
import { isMarkdown } from '../map/names.js';
import { folderOf, foldersAbove, inFolder, joinPath, nameOf } from '../repo/paths.js';
import { readSourceIfSmall } from '../repo/tree.js';
import { count } from '../support/text.js';
import { nearest } from '../support/suggest.js';
import type { Workspace } from '../workspace/workspace.js';
import { anchorsIn } from './anchors.js';
import type { Death, Inquiry } from './inquiry.js';
import { fileFinder } from './files.js';
import { successorOf } from './history.js';
import { NotKept } from './not-kept.js';
import { extensionOf, isProgramText, kindredExtensions } from './product-files.js';

/** What a run leaves behind, or a user brings. */
const RUN_PRODUCT = /\.(?:png|jpe?g|gif|webm|mp4|log|har|zip|db|sqlite3?|pid|sock|jsonl)$|(?:^|\/)\.env[^/]*$/;

/** Judges the paths and links of a map. */
export class PathJudge {
  private readonly notKept: NotKept;
  private readonly made: string[];

  /** `all` are the map's citations: one family may make the file that another reads. */
  constructor(
    private readonly workspace: Workspace,
    all: readonly Citation[],
  ) {
    this.notKept = new NotKept(workspace);
    this.made = all.filter(({ made }) => made).map(({ text }) => bare(text));
  }

  async judge(inquiry: Inquiry): Promise<Death | undefined> {
    const { citation, citing } = inquiry;
    const finder = fileFinder(this.workspace);
    const exact = finder.exactly(citation, citing);
    if (exact !== undefined) return this.faultWithin(citation, [exact]);

    const loosely = finder.find(citation, citing);
    const isSure = loosely.length === 0 && this.isSurelyOurs(inquiry);
    const lost = await this.lostSince(inquiry, loosely, isSure);
    if (!lost && !isSure) return this.faultWithin(citation, loosely);
    const path =
      citation.kind === 'link' ? (joinPath(folderOf(citing) || '.', citation.text) ?? citation.text) : citation.text;
    if (this.notKept.covers(path, citing)) return undefined;
    const verb = citation.kind === 'link' ? 'links to' : citation.run ? 'runs' : 'cites';
    return {
      fault: `${verb} ${citation.text}, which does not exist`,
      successor: lost?.successor ?? this.lookalike(bare(path)),
    };
  }

  /** It named a file when the map was written. A path from the root is lost even if another file now ends in it. */
  private async lostSince(
    { citation, citing, earlier }: Inquiry,
    loosely: readonly string[],
    isSure: boolean,
  ): Promise<Pick<Death, 'successor'> | undefined> {
    if (loosely.length > 0 && !bare(citation.text).includes('/')) return undefined;
    for (const version of await earlier(isSure)) {
      const finder = fileFinder(version);
      const [old] = loosely.length > 0 ? [finder.exactly(citation, citing)] : finder.find(citation, citing);
      if (old === undefined) continue;
      // A folder went where its first file did.
      const file = version.tree.has(old) ? old : (version.tree.list(old)[0] ?? old);
      const moved = successorOf(file, version, this.workspace);
      const inner = file.slice(old.length);
      return { successor: moved?.endsWith(inner) ? moved.slice(0, moved.length - inner.length) : undefined };
    }
    return undefined;
  }

  /** Prose is full of words with slashes and dots, and of files that belong to a user, a fixture or a run. */
  private isSurelyOurs({ citation, citing, scripted }: Inquiry): boolean {
    const { kind, text, firm, run, line } = citation;
    if (!firm) return false;
    if (kind === 'link') return joinPath(folderOf(citing) || '.', text.replace(/^\//, '')) !== undefined;
    const { tree } = this.workspace;
    const path = bare(text);
    const [first = ''] = path.split('/');
    const isMade = this.made.some(
      (made) =>
        `/${made}/`.includes(`/${path}/`) ||
        (made.includes('/') && path.startsWith(`${made}/`)) ||
        (run && made === nameOf(path)),
    );
    const kindred = kindredExtensions(path);
    const isForeign = kindred && !tree.list().some((file) => kindred.includes(extensionOf(file)));
    if (isMade || (isForeign && !run) || RUN_PRODUCT.test(path) || (text.startsWith('../') && !tree.hasFolder(first)))
      return false;
    if (run) return true;
    if (first === path) return line !== undefined && isProgramText(path);
    if (isProgramText(path) && !scripted) return !/.\./.test(first);
    return foldersAbove(citing).some((folder) => tree.hasFolder(inFolder(folder, first)));
  }

  /** A line past the end, or an anchor that is not there. */
  private faultWithin({ text, line, anchor }: Citation, found: readonly string[]): Death | undefined {
    const { tree } = this.workspace;
    const files = found.filter((file) => tree.has(file));
    const [file] = files;
    const last = line ?? Number(/^L(?:\d+-L?)?(\d+)$/.exec(anchor ?? '')?.[1] ?? 0);
    if (file === undefined || (last === 0 && anchor === undefined)) return undefined;
    if (last > 0) {
      const lines = Math.max(...files.map((one) => readSourceIfSmall(tree, one).replace(/\n$/, '').split('\n').length));
      return last > lines
        ? { fault: `cites line ${last} of ${text}, which ends before it`, help: `the file has ${count(lines, 'line')}` }
        : undefined;
    }
    const anchors = anchorsIn(readSourceIfSmall(tree, file));
    const wanted = anchor?.toLowerCase().replace(/^user-content-/, '') ?? '';
    if (!isMarkdown(file) || wanted === 'top' || anchors.includes(wanted)) return undefined;
    const meant = nearest(wanted, anchors);
    return { fault: `links to ${text}#${anchor}, which is no heading there`, successor: meant && `#${meant}` };
  }

  /** The one file of that name, or one beside it that is spelt nearly the same. */
  private lookalike(path: string): string | undefined {
    const name = nameOf(path);
    const kin = fileFinder(this.workspace).withStem(name);
    const [namesake, rival] = kin.filter((file) => nameOf(file) === name);
    if (namesake !== undefined && rival === undefined) return namesake;
    const beside = this.workspace.tree.list(folderOf(path)).filter((file) => folderOf(file) === folderOf(path));
    return beside.find((file) => kin.includes(file)) ?? nearest(path, beside, Math.min(3, name.length >> 2));
  }
}

function bare(path: string): string {
  return path.replace(/^(\.\.?\/)+|\/$/g, '');
}
