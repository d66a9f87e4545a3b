// Builds a text, indexes it, and round-trips the index through JSON.
var state = 1;
function next(limit) { state = (state * 48271) % 2147483647; return state % limit; }
function word() {
  var letters = [];
  for (var n = 2 + next(4); n > 0; n--) letters.push(String.fromCharCode(97 + next(7)));
  return letters.join("");
}
var text = [];
for (var i = 0; i < 30000; i++) text.push(word());
var counts = {};
text.join(" ").replace(/\b([a-d]\w+)\b/g, function (all, found) { counts[found] = (counts[found] || 0) + 1; return all; });
var ranked = Object.keys(JSON.parse(JSON.stringify(counts)))
  .map(function (key) { return { key: key, count: counts[key] }; })
  .sort(function (a, b) { return b.count - a.count || (a.key < b.key ? -1 : 1); });
print(ranked.length, ranked.slice(0, 5).map(function (entry) { return entry.key + "=" + entry.count; }).join(" "));
print(ranked.reduce(function (sum, entry) { return sum + Math.sqrt(entry.count) * entry.key.length; }, 0).toFixed(3));
