//! Invented formats in the style of CSES.

use crate::formats::{Format, Size};
use crate::reader::{LOWER, UPPER, exactly_once};

pub const FORMATS: &[Format] = &[
    Format {
        name: "one-number",
        size: Size::Fixed,
        samples: &["14\n"],
        read: |r| r.count().map(drop),
    },
    Format {
        name: "two-strings",
        size: Size::Characters,
        samples: &["PLANET\nCAPTAINS\n"],
        read: |r| r.repeat(2, |r| r.string(UPPER)),
    },
    Format {
        name: "two-lengths",
        size: Size::Counted,
        samples: &["5 3 4\n52 40 75 61 48\n45 70 58\n"],
        read: |r| {
            let [n, m, _] = r.at_least([1, 1, 0])?;
            r.row(n, 1..)?;
            r.row(m, 1..).map(drop)
        },
    },
    Format {
        name: "intervals",
        size: Size::Counted,
        samples: &["6\n2 7\n5 6\n9 14\n1 4\n8 12\n3 11\n"],
        read: |r| {
            r.counted(|r| {
                let start = r.int(1..)?;
                r.row(1, start..)
            })
        },
    },
    Format {
        name: "permutation-swaps",
        size: Size::Counted,
        samples: &["7 3\n5 2 7 1 4 6 3\n2 6\n7 1\n3 4\n"],
        read: |r| {
            let [n, m] = r.at_least([1, 1])?;
            r.permutation(n)?;
            r.matrix(m, 2, 1..=n).map(drop)
        },
    },
    Format {
        name: "updates-and-ranges",
        size: Size::Counted,
        samples: &["8 6\n13 2 24 5 11 1 35 9\n2 1 4\n2 5 8\n1 3 17\n2 3 3\n1 7 2\n2 2 7\n"],
        read: |r| {
            let [n, q] = r.at_least([1, 1])?;
            r.row(n, 1..)?;
            r.repeat(q, |r| match r.int(1..=2)? {
                1 => {
                    r.int(1..=n)?;
                    r.count().map(drop)
                }
                _ => r.range(n),
            })
        },
    },
    Format {
        name: "bosses",
        size: Size::Counted,
        samples: &["8\n1 1 2 3 3 5 2\n"],
        read: |r| {
            let n = r.count()?;
            (1..n).try_for_each(|i| r.int(1..=i).map(drop))?;
            r.end_line()
        },
    },
    Format {
        name: "tree-queries",
        size: Size::Counted,
        samples: &["6 3\n1 2\n1 3\n3 4\n3 5\n5 6\n2 6\n4 4\n5 1\n"],
        read: |r| {
            let [n, q] = r.at_least([1, 1])?;
            r.tree(n, 1, 0)?;
            r.matrix(q, 2, 1..=n).map(drop)
        },
    },
    Format {
        name: "flights",
        size: Size::Counted,
        samples: &["4 6\n1 2 7\n1 3 15\n2 3 4\n3 2 9\n3 4 1\n2 4 12\n"],
        read: |r| {
            let [n, m] = r.at_least([1, 0])?;
            r.edges(m, 1..=n, 1).map(drop)
        },
    },
    Format {
        name: "labyrinth",
        size: Size::Counted,
        samples: &["5 9\n#########\n#A..#...#\n#.#.#.#B#\n#.#...#.#\n#########\n"],
        read: |r| {
            let [n, m] = r.at_least([1, 1])?;
            let grid = r.grid(n, m, ".#AB")?;
            exactly_once(&grid, 'A')?;
            exactly_once(&grid, 'B')
        },
    },
    Format {
        name: "forest-rectangles",
        size: Size::Counted,
        samples: &["5 4\n.*..*\n**...\n..*.*\n.....\n*..**\n1 1 3 4\n2 3 2 5\n4 1 5 2\n3 2 5 5\n"],
        read: |r| {
            let [n, q] = r.at_least([1, 1])?;
            r.grid(n, n, ".*")?;
            r.repeat(q, |r| {
                let (top, left) = (r.int(1..=n)?, r.int(1..=n)?);
                r.int(top..=n)?;
                r.row(1, left..=n)
            })
        },
    },
    Format {
        name: "chessboard",
        size: Size::Fixed,
        samples: &[
            "........\n...*....\n........\n.*......\n......**\n........\n..*.....\n........\n",
        ],
        read: |r| r.grid(8, 8, ".*").map(drop),
    },
    Format {
        name: "text-and-patterns",
        size: Size::Counted,
        samples: &["bananabandana\n4\nana\nband\nnab\ncab\n"],
        read: |r| {
            r.string(LOWER)?;
            r.counted(|r| r.string(LOWER))
        },
    },
];
