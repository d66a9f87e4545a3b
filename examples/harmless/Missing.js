// Keys a table by the bits of a number, which for NaN may be any of many.
const number = new Float64Array(1);
const words = new Uint32Array(number.buffer);

function key(reading) {
  number[0] = -(reading * NaN);
  return words[1];
}

const keys = new Set();
for (let row = 0; row < 300000; row++) keys.add(key(row + 0.5));
console.log(`${keys.size} keys for a missing reading`);
