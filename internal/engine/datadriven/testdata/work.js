// Something for each of the optimisations: objects, arrays, arguments, loops and polymorphic calls.
function point(x, y) { return { x, y }; }
function norm(p) { return p.x * p.x + p.y * p.y | 0; }
function four(a) {
  let sum = 0;
  for (let i = 0; i < 4; i++) sum += a[i];
  return sum;
}
function rest() { return arguments.length + arguments[0]; }
class One { v() { return 1; } }
class Two { v() { return 2; } }

function work(n, a, objects) {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    sum = sum + norm(point(i & 7, 3)) + four(a) + rest(i, 1) + objects[i & 1].v() + a.length | 0;
    if (sum & 64) sum ^= a[i & 3];
  }
  return sum;
}

const numbers = [1, 2, 3, 4], objects = [new One, new Two], kept = [];
let total = 0;
for (let i = 0; i < 1500; i++) {
  total = total + work(100, numbers, objects) | 0;
  kept[i & 63] = /a+b/.test("aab" + i) ? [i] : 0;
}
print(total);
