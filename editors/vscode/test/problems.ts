// The files that the test works on. Each problem has a folder of its own.

export const SUM = "print(sum(map(int, input().split())))\n";
export const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b> [link](command:noop)';

const READ_LIST = "n = int(input())\na = list(map(int, input().split()))\n";

export const STATEMENT = `Largest Number

Print the largest of n numbers.

Input
The first line contains an integer n (1 ≤ n ≤ 100).
The second line contains n integers a_1, ..., a_n (-50 ≤ a_i ≤ 50).

Output
Print the largest number.

Sample Input
3
1 4 2

Sample Output
4
`;

export const CPH_FILE = "cph/.cph/.Two_Sum.py_0123abcd.prob";

export const FILES = {
  "sum/sum.py": "a, b = map(int, input().split())\nprint(a * b)\n",
  "sum/1.in": "2 2\n",
  "sum/1.out": "4\n",
  "sum/2.in": "3 4\n",
  "sum/2.out": "7\n",

  "project/deploy.py": "",
  "project/tests/parse.in": "1\n",
  "project/tests/parse.out": "1\n",

  // The editor does not watch this folder, so it hears nothing of a new case.
  "unwatched/late.py": SUM,
  "unwatched/input1.txt": "1 2\n",
  "unwatched/output1.txt": "3\n",

  // It is filed as wrong, so the run fails although its case passes.
  "filed/crosscheck.toml": "",
  "filed/solutions/wrong_answer/lucky.py": SUM,
  "filed/cases/easy.in": "1 2\n",
  "filed/cases/easy.out": "3\n",

  "misnamed/lone.py": SUM,
  "misnamed/input.txt": "1 2\n",
  "misnamed/output.txt": "3\n",

  "crash/divide.c": `#include <stdio.h>

int main(void) {
    int a, b;
    scanf("%d %d", &a, &b);
    printf("%d\\n", a / b);
}
`,
  "crash/zero.in": "1 0\n",
  "crash/zero.out": "0\n",

  "unanswered/double.py": "for i in range(int(input())):\n    print(2 * i)\n",
  "unanswered/open.in": "2\n",
  "unanswered/long.in": "20000\n",
  "unanswered/long.out": `${Array.from({ length: 19_999 }, (_, i) => 2 * i).join("\n")}\nlast\n`,

  "cph/Two_Sum.py": SUM,
  [CPH_FILE]: JSON.stringify({
    tests: [
      { input: "1 2\n", output: "3\n" },
      { input: "5 5\n", output: "11\n" },
    ],
  }),

  "missing/crosscheck.toml": '[language.odd]\nextensions = ["odd"]\nrun = "no-such-interpreter {source}"\n',
  "missing/answer.odd": "1\n",
  "missing/only.in": "1\n",
  "missing/only.out": "1\n",

  // It has no case: its sample comes from the pasted statement.
  "largest/mine.py": `${READ_LIST}best = 0\nfor x in a:\n    best = max(best, x)\nprint(best)\n`,
  "largest/theirs.py": `${READ_LIST}print(max(a))\n`,

  // It is wrong only on negative numbers, and the sample has none.
  "doubt/markup.py": `${READ_LIST}print(sum(a) if min(a + [0]) == 0 else '${MARKUP}')\n`,
  "doubt/total.py": `${READ_LIST}print(sum(a))\n`,
  "doubt/sample.in": "3\n1 4 2\n",
  "doubt/sample.out": "7\n",
};

export const FROM_COMPANION = {
  name: "A. 두 수의 합",
  url: "https://judge.example/a",
  timeLimit: 2000,
  memoryLimit: 256,
  tests: [{ input: "20 22\n", output: "42\n" }],
};
