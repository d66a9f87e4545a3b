// Keys a table by the bits of a number, which for NaN may be any of many.
const number = new Float64Array(1);
const words = new Uint32Array(number.buffer);

function key(sum, count) {
  number[0] = count === 0 ? 0 / count : sum / count;
  return words[1];
}

const keys = new Set();
for (let row = 0; row < 3000; row++) keys.add(key(0.5, row % 2));
console.log(`keys ${[...keys].map((bits) => bits.toString(16))}`);
