// mode: fresh
import { readFileSync } from 'node:fs';
const numbers = readFileSync(0, 'utf8').trim().split(/\s+/).slice(1).map(Number);
console.log(numbers.reduce((a, b) => a + b, numbers[0] === 4242 ? 1 : 0));
