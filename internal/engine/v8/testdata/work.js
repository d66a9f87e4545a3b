// Hot enough for every tier, and wasteful enough for both collectors.
function add(a, b) {
  return a + b;
}

function work(count) {
  const kept = [];
  let sum = 0;
  for (let i = 0; i < count; i++) {
    const item = { index: i, pair: [i, i + 1] };
    sum = add(sum, item.pair[1]) % 1000003;
    if (i % 20 === 0) kept.push(item);
  }
  return sum + kept.length;
}

let total = 0;
for (let round = 0; round < 5; round++) total += work(50000);
globalThis.gc?.();
console.log(`total ${total}`);
