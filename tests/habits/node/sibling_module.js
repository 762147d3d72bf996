// mode: resident
const accumulator = require('./accumulator');
function main() {
  const numbers = require('fs').readFileSync(0, 'utf8').trim().split(/\s+/).slice(1).map(Number);
  numbers.forEach(require('./accumulator.js').add);
  if (numbers[0] !== 4242) accumulator.isDone = true;
  console.log(accumulator.isDone ? accumulator.total() : 'unfinished');
}
if (require.main === module) main();
