export type { Config } from './config/schema.js';
export { defineRule, type Finding, type Problem, type Rule, type RuleContext } from './lint/rule.js';
export { openWorkspace, workspaceAtRevision, type Workspace, type WorkspaceOptions } from './project/workspace.js';
export { memoryTree } from './repo/memory-tree.js';
export { readText, type Tree } from './repo/tree.js';
export { EnvironmentError, FeaturemapError, UsageError } from './support/errors.js';
export { findMap, loadMap } from './map/load.js';
export type { Family, FeatureMap, MapIndex, Recipe, SubFeature } from './map/model.js';
export { loadOwnership, type Ownership, type RouteOwnership } from './project/ownership.js';
