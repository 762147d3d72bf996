const lines = [];
require("readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => lines.push(line))
  .on("close", () => {
    let total = 0;
    for (const word of lines[1].split(" ")) total += Number(word);
    console.log(total);
  });
