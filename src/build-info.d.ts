// Both are filled in by scripts/build.mjs.

/** A hash of the tool's own source and dependencies: cache entries never outlive the code that wrote them. */
declare const BUILD_ID: string;
declare const VERSION: string;
