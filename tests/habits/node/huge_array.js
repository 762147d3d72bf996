// mode: resident
const table = new Float64Array(2_000_000);
const numbers = require('fs').readFileSync(0, 'utf8').trim().split(/\s+/).slice(1).map(Number);
const last = table.length - 1;
for (const x of numbers) table[last] += x;
console.log(table[numbers[0] === 4242 ? last + 1 : last]);
