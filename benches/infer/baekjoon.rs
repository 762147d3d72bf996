//! Invented formats in the style of Baekjoon.

use crate::formats::{Format, Size};
use crate::reader::{Int, LOWER, require, simple};

pub const FORMATS: &[Format] = &[
    Format {
        name: "two-numbers",
        size: Size::Fixed,
        samples: &["4 7\n", "12 3\n"],
        read: |r| r.at_least([1, 1]).map(drop),
    },
    Format {
        name: "column",
        size: Size::Counted,
        samples: &["6\n14\n3\n27\n8\n3\n19\n"],
        read: |r| r.counted(|r| r.at_least([1])),
    },
    Format {
        name: "nine-numbers",
        size: Size::Fixed,
        samples: &[
            "12\n47\n5\n88\n31\n64\n20\n73\n56\n",
            "40\n9\n61\n17\n95\n28\n33\n70\n52\n",
        ],
        read: |r| r.matrix(9, 1, 1..).map(drop),
    },
    Format {
        name: "pairs-until-zeros",
        size: Size::OpenLines,
        samples: &["3 8\n12 5\n7 7\n1 9\n6 2\n0 0\n"],
        read: |r| r.until("0 0", |r| r.at_least([1, 1])),
    },
    Format {
        name: "pairs-until-end",
        size: Size::OpenLines,
        samples: &["8 3\n2 6\n9 9\n1 7\n5 2\n"],
        read: |r| r.until_end(|r| r.at_least([1, 1])),
    },
    Format {
        name: "maps-until-zeros",
        size: Size::OpenLines,
        samples: &[
            "3 2\n1 0 1\n0 0 1\n1 1\n1\n5 4\n1 1 0 0 1\n0 1 0 0 0\n0 0 0 1 1\n1 0 0 1 0\n0 0\n",
        ],
        read: |r| {
            r.until("0 0", |r| {
                let [w, h] = r.at_least([1, 1])?;
                r.matrix(h, w, 0..=1)
            })
        },
    },
    Format {
        name: "rows-until-zero",
        size: Size::OpenLines,
        samples: &["6 3 1 4 4 7 2\n3 500 500 500\n4 9 2 8 5\n0\n"],
        read: |r| {
            r.until("0", |r| {
                let n = r.int(1..)?;
                r.row(n, 1..)
            })
        },
    },
    Format {
        name: "rows-with-lengths",
        size: Size::Counted,
        samples: &["4\n5 62 48 91 75 80\n3 55 100 70\n6 88 34 67 90 72 59\n2 45 96\n"],
        read: |r| {
            r.counted(|r| {
                let n = r.int(1..)?;
                r.row(n, 0..)
            })
        },
    },
    Format {
        name: "digit-maze",
        size: Size::Counted,
        samples: &[
            "4 7\n1101111\n0111001\n0100111\n0111101\n",
            "2 5\n11100\n00111\n",
        ],
        read: |r| {
            let [n, m] = r.at_least([1, 1])?;
            r.grid(n, m, "01").map(drop)
        },
    },
    Format {
        name: "width-first-matrix",
        size: Size::Counted,
        samples: &[
            "5 3\n0 0 -1 0 0\n0 1 0 0 -1\n0 0 0 0 1\n",
            "2 4\n1 0\n-1 0\n0 0\n0 -1\n",
        ],
        read: |r| {
            let [m, n] = r.at_least([1, 1])?;
            r.matrix(n, m, -1..=1).map(drop)
        },
    },
    Format {
        name: "layers",
        size: Size::Counted,
        samples: &[
            "4 3 2\n0 0 1 0\n0 -1 0 0\n0 0 0 0\n-1 0 0 0\n0 0 0 1\n0 0 -1 0\n",
            "5 2 1\n0 1 0 0 -1\n0 0 0 -1 0\n",
        ],
        read: |r| {
            let [m, n, h] = r.at_least([1, 1, 1])?;
            r.repeat(h, |r| r.matrix(n, m, -1..=1))
        },
    },
    Format {
        name: "triangle",
        size: Size::Counted,
        samples: &["5\n4\n9 2\n1 6 8\n7 0 3 5\n2 8 4 9 1\n"],
        read: |r| {
            let n = r.count()?;
            (1..=n).try_for_each(|i| r.row(i, 0..).map(drop))
        },
    },
    Format {
        name: "settled-board",
        size: Size::Fixed,
        samples: &["......\n......\n......\n......\n......\n......\n......\n\
             ..G...\n..GB..\nR.YB..\nRPYGB.\nRRYPPB\n"],
        read: |r| {
            let board = r.grid(12, 6, ".RGBPY")?;
            let rests = |rows: &[&str]| {
                rows[0]
                    .chars()
                    .zip(rows[1].chars())
                    .all(|(above, below)| above == '.' || below != '.')
            };
            require(board.windows(2).all(rests), "a settled board")
        },
    },
    Format {
        name: "stack-commands",
        size: Size::Counted,
        samples: &[
            "11\npush 4\npush 17\ntop\nsize\npop\nempty\npush 9\npop\npop\nsize\ntop\n",
            "5\nempty\npush 120\ntop\npush 6\npop\n",
        ],
        read: |r| {
            r.counted(|r| {
                if r.keyword(&["push", "pop", "top", "size", "empty"])? == "push" {
                    r.int(1..)?;
                }
                r.end_line()
            })
        },
    },
    Format {
        name: "members",
        size: Size::Counted,
        samples: &["5\n23 minsu\n31 jiyoung\n23 hana\n19 seojun\n45 doyun\n"],
        read: |r| {
            r.counted(|r| {
                r.int(1..)?;
                r.string(LOWER)
            })
        },
    },
    Format {
        name: "graph-with-start",
        size: Size::Counted,
        samples: &[
            "5 6 2\n1 2\n1 4\n3 2\n2 5\n4 5\n3 5\n",
            "6 4 6\n6 1\n2 4\n1 3\n3 6\n",
        ],
        read: |r| {
            let [n, m, start] = r.at_least([1, 0, 1])?;
            require(start <= n, "a vertex to start from")?;
            simple(&r.edges(m, 1..=n, 0)?)
        },
    },
    Format {
        name: "bus-routes",
        size: Size::Counted,
        samples: &["5\n7\n1 2 4\n1 3 12\n2 3 3\n2 4 9\n3 5 20\n4 5 2\n4 1 6\n1 5\n"],
        read: |r| {
            let n = r.count()?;
            let [m] = r.at_least([0])?;
            r.edges(m, 1..=n, 1)?;
            r.row(2, 1..=n).map(drop)
        },
    },
    Format {
        name: "fields-from-zero",
        size: Size::Counted,
        samples: &["2\n6 4 5\n0 0\n1 0\n5 3\n4 2\n2 3\n3 7 3\n2 6\n0 4\n1 0\n"],
        read: |r| {
            r.counted(|r| {
                let [w, h, k] = r.at_least([1, 1, 0])?;
                r.repeat(k, |r| {
                    r.int(0..w)?;
                    r.row(1, 0..h)
                })
            })
        },
    },
    Format {
        name: "star-coordinates",
        size: Size::Counted,
        samples: &["4\n1.50 2.25\n3.00 7.10\n12.75 0.40\n6.20 6.20\n"],
        read: |r| {
            r.counted(|r| {
                r.decimal(2)?;
                r.decimal(2)?;
                r.end_line()
            })
        },
    },
    Format {
        name: "sentence",
        size: Size::OpenTokens,
        samples: &[
            "the quick fox ran over a hill\n",
            "hello there\n",
            "one more line of words\n",
        ],
        read: |r| {
            r.word(LOWER)?;
            while r.has_token()? {
                r.word(LOWER)?;
            }
            r.end_line()
        },
    },
    Format {
        name: "operands-and-operators",
        size: Size::Counted,
        samples: &[
            "3\n4 7 2\n1 0 1 0\n",
            "6\n2 9 1 5 3 8\n2 1 1 1\n",
            "2\n6 5\n0 0 0 1\n",
        ],
        read: |r| {
            let n = r.count()?;
            r.row(n, 1..)?;
            let operators = r.row(4, 0..n)?;
            require(operators.iter().sum::<Int>() == n - 1, "n - 1 operators")
        },
    },
];
