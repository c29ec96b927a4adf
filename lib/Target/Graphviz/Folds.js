// Arranges a function's nodes in a tree of folds, and returns its root. The `parts` of a fold are
// nodes and other folds, and each of those has it as its `fold`.
//
// A block, a loop and an op with regions each make a fold. So does an *arm*: a block with all that
// it dominates, if that is at most half of what its own dominator does. One case of a `switch` is
// then one row. The larger successor goes on at the same level, so arms nest only log(N) deep.
function buildFolds({ boxes, nodes }) {
  const root = { style: "region" };
  const folds = [root, ...boxes];
  for (const fold of folds) Object.assign(fold, { parts: [], dominated: [], size: 0 });
  for (const box of boxes) {
    box.fold = boxes[box.parent] ?? root;
    box.dominator = boxes[box.dominator];
  }
  // A fold joins its parent with its first node, so one that has none is left out.
  for (const node of nodes) {
    node.fold = boxes[node.box] ?? root;
    node.size = 1;
    for (let part = node; part.fold; part = part.fold) {
      if (part.size === 1) part.fold.parts.push(part);
      ++part.fold.size;
    }
  }

  // A loop is dominated as its first block is. A dominator within another loop stands for that.
  for (const box of [...boxes].reverse())
    if (box.style === "block" && box.fold.style === "loop" && box.dominator?.fold !== box.fold) {
      let isInside = false;
      for (let fold = box.dominator; fold; fold = fold.fold) isInside ||= fold === box.fold;
      if (!isInside) Object.assign(box.fold, { dominator: box.dominator, position: box.position });
    }
  function findSiblingAbove(part) {
    for (let block = part.dominator; block; block = block.dominator) {
      let sibling = block;
      while (sibling && sibling.fold !== part.fold) sibling = sibling.fold;
      if (sibling?.size !== 0) return sibling;
    }
  }
  const tops = new Map();
  for (const fold of folds) {
    for (const part of fold.parts) part.weight = part.size;
    const top = [];
    for (const part of [...fold.parts].reverse()) {
      const above = findSiblingAbove(part);
      if (above) above.weight += part.weight;
      (above?.dominated ?? top).push(part);
    }
    tops.set(fold, top);
  }

  // `pending` is a stack: its last entry comes first.
  function arrange(fold, pending) {
    fold.parts = [];
    while (pending.length) {
      const part = pending.pop();
      part.fold = fold;
      fold.parts.push(part);
      for (const next of part.dominated?.sort((a, b) => b.position - a.position) ?? []) {
        const isArm = next.dominated.length && 2 * next.weight <= part.weight;
        pending.push(isArm ? arrange({ style: "arm", size: next.weight }, [next]) : next);
      }
    }
    return fold;
  }
  for (const [fold, top] of tops) arrange(fold, top);
  return root;
}
