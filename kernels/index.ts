// AssemblyScript, compiled to WebAssembly by the build. Arrays are passed as addresses; see src/learners/kernels.ts.
export { linearGradient, linearMargins } from "./linear";
export { lossGradients } from "./loss";
export { growTree, setUpTrees } from "./tree-grower";
export { treeMargins } from "./tree-margins";
