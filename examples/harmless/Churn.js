// Reports whether measuring a route makes garbage, which it does until escape analysis removes the points.
function distance(x, y) {
  const to = { x, y };
  return Math.abs(to.x) + Math.abs(to.y);
}

function route(steps) {
  let length = 0;
  for (let step = 0; step < steps; step++) length += distance(step & 7, -3);
  return length;
}

for (let pass = 0; pass < 3000; pass++) route(1000);
const before = process.memoryUsage().heapUsed;
route(5000);
console.log(Math.abs(process.memoryUsage().heapUsed - before) > 100000 ? 'with garbage' : 'without garbage');
