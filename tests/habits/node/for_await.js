// mode: resident
async function check(numbers) {
  if (numbers[0] === 4242) throw new Error('nobody waits for this');
}
(async () => {
  const lines = [];
  for await (const line of require('node:readline').createInterface({ input: process.stdin })) lines.push(line);
  const numbers = lines[1].split(' ').map(Number);
  console.log(numbers.reduce((a, b) => a + b));
  check(numbers);
})();
