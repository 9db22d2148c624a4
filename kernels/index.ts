// AssemblyScript, compiled to WebAssembly by the build. Arrays are passed as addresses; see src/learners/kernels.ts.

export { adam, drawDropout, multiply, tanhBackward, tanhForward } from "./activations";
export { columnMoments, normalise, normaliseBackward } from "./batch-norm";
export { linearGradient, linearMargins } from "./linear";
export { lossGradients } from "./loss";
export { lstmBackward, lstmForward } from "./lstm-cell";
export { addProduct, addRows, addScaled, addSparseProduct, fillRows, transpose } from "./products";
export { drawBag, setUpBag, weighCases } from "./tree-bag";
export { setUpBlocks, setUpSlots } from "./tree-blocks";
export { growTree, setUpTrees } from "./tree-grower";
export { setUpForest, treeMargins } from "./tree-margins";
