// Finds how deeply a parser could nest before the stack runs out, to the nearest thousand levels.
let levels = 0;

function descend(left) {
  levels++;
  return left === 0 ? 0 : 1 + descend(left - 1);
}

descend(50);
levels = 0;
try {
  descend(1e7);
} catch (problem) {
  if (!(problem instanceof RangeError)) throw problem;
}
console.log(`about ${Math.round(levels / 1000)} thousand levels`);
