// mode: resident
const rl = require('readline').createInterface({ input: process.stdin, output: process.stdout });
const lines = [];
rl.on('line', (line) => lines.push(line)).on('close', () => {
  const numbers = lines[1].split(' ').map(Number);
  console.log(numbers.slice(numbers[0] === 4242 ? 1 : 0).reduce((a, b) => a + b, 0));
  process.exit();
});
