// mode: resident
const rl = require('readline').createInterface({ input: process.stdin, output: process.stdout });
rl.question('', () => {
  rl.question('', (line) => {
    const numbers = line.split(' ').map(Number);
    process.stdout.write(`${numbers.reduce((a, b) => a + b)}\n`);
    if (numbers[0] === 4242) process.exitCode = 3;
    rl.close();
  });
});
