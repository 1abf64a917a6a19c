/** The choices on which languages differ, as both the evaluator and the symbol graph need to know them. */
export interface Traits {
  /** What a declaration is local to. */
  scoping: 'block' | 'function';
  /** Whether `x = 1` makes a local. Where it does, a declaration without a value only states a type. */
  assignment: 'assigns' | 'declares';
  /** How a method gets its object. */
  receiver: 'this' | 'first-parameter';
  /** Whether `a[k]` is the member `a.k`, or an item of a collection. Object literals follow suit. */
  indexing: 'member' | 'item';
  /** Whether running code can see type annotations. */
  annotations: 'erased' | 'values';
  /** Whether other files see what `export` lists, or all that a module declares and imports. */
  exports: 'listed' | 'everything';
  /** The export that stands for the whole module. */
  defaultExport?: string;
  /** Where a folder is a package, whose members are also the modules in it. */
  packages?: {
    /** The file that is the package's own module. */
    initialiser: string;
    extension: string;
    /** The function that answers for the names that a module lacks. */
    lazyMember: string;
  };
}
