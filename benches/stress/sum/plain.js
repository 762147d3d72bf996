const words = require("fs").readFileSync(0, "utf8").trim().split(/\s+/);
console.log(String(words.slice(1).reduce((total, word) => total + Number(word), 0)));
