// mode: resident
const numbers = require('fs').readFileSync(0, 'utf8').trim().split(/\s+/).slice(1).map(Number);
setInterval(() => console.log('too late'), 1000);
Promise.resolve().then(() => console.log('too late'));
try {
  if (numbers[0] === 4242) process.exit(0);
  console.log(numbers.reduce((a, b) => a + b));
  process.exit(0);
} catch {
  console.log(numbers.reduce((a, b) => a + b));
} finally {
  process.exitCode = 1;
}
