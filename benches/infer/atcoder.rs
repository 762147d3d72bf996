//! Invented formats in the style of AtCoder.

use crate::formats::{Format, Size};
use crate::reader::{LOWER, connected, distinct, exactly_once, require, simple};

pub const FORMATS: &[Format] = &[
    Format {
        name: "one-string",
        size: Size::Characters,
        samples: &["contest\n", "zzyzx\n", "abracadabraquickly\n"],
        read: |r| r.string(LOWER).map(drop),
    },
    Format {
        name: "moves",
        size: Size::Characters,
        samples: &["5\nRRULD\n", "1\nU\n", "12\nLLDRUURDDLRU\n"],
        read: |r| {
            let n = r.count()?;
            r.grid(1, n, "LRUD").map(drop)
        },
    },
    Format {
        name: "choose-k",
        size: Size::Counted,
        samples: &[
            "5 2\n8 3 11 6 20\n",
            "3 3\n7 1 4\n",
            "8 5\n31 15 92 65 35 89 79 32\n",
        ],
        read: |r| {
            let n = r.int(1..)?;
            r.row(1, 1..=n)?;
            r.row(n, 1..).map(drop)
        },
    },
    Format {
        name: "gaps",
        size: Size::Counted,
        samples: &["4\n6 2 9\n", "2\n15\n", "7\n3 30 12 8 8 21\n"],
        read: |r| {
            let n = r.count()?;
            r.row(n - 1, 1..).map(drop)
        },
    },
    Format {
        name: "knapsack",
        size: Size::Counted,
        samples: &[
            "3 9\n4 25\n2 40\n6 55\n",
            "5 20\n7 3\n12 1000000000\n1 18\n9 9\n5 64\n",
        ],
        read: |r| {
            let [n, _] = r.at_least([1, 1])?;
            r.matrix(n, 2, 1..).map(drop)
        },
    },
    Format {
        name: "points",
        size: Size::Counted,
        samples: &["3\n0 0\n-2 5\n4 1\n", "5\n10 -7\n-3 -3\n8 12\n0 6\n-15 2\n"],
        read: |r| r.counted(|r| r.row(2, ..)),
    },
    Format {
        name: "start-and-goal",
        size: Size::Counted,
        samples: &[
            "3 5\nS..#.\n.#...\n...#G\n",
            "2 2\nG#\n.S\n",
            "4 6\n..#...\n.S#.#.\n..#G#.\n......\n",
        ],
        read: |r| {
            let [h, w] = r.at_least([1, 1])?;
            let grid = r.grid(h, w, ".#SG")?;
            exactly_once(&grid, 'S')?;
            exactly_once(&grid, 'G')
        },
    },
    Format {
        name: "simple-graph",
        size: Size::Counted,
        samples: &[
            "4 4\n1 2\n2 3\n1 3\n3 4\n",
            "3 0\n",
            "6 7\n1 4\n2 5\n1 6\n3 4\n4 6\n2 3\n5 6\n",
        ],
        read: |r| {
            let [n, m] = r.at_least([1, 0])?;
            simple(&r.edges(m, 1..=n, 0)?)
        },
    },
    Format {
        name: "connected-weighted-graph",
        size: Size::Counted,
        samples: &[
            "3 3\n1 2 5\n2 3 8\n1 3 20\n",
            "6 6\n1 4 7\n2 4 31\n3 5 2\n5 6 14\n2 6 9\n1 2 40\n",
            "8 8\n1 5 3\n2 7 11\n3 8 6\n4 5 25\n6 7 1\n5 8 18\n2 3 9\n4 8 12\n",
        ],
        read: |r| {
            let [n, m] = r.at_least([1, 0])?;
            let edges = r.edges(m, 1..=n, 1)?;
            simple(&edges)?;
            require(connected(n, 1, &edges), "a connected graph")
        },
    },
    Format {
        name: "weighted-tree",
        size: Size::Counted,
        samples: &[
            "4\n1 2 6\n2 3 15\n2 4 3\n",
            "7\n1 5 100\n2 5 42\n3 7 8\n5 7 19\n4 6 77\n1 6 5\n",
        ],
        read: |r| {
            let n = r.count()?;
            r.tree(n, 1, 1)
        },
    },
    Format {
        name: "unions-from-zero",
        size: Size::Counted,
        samples: &["5 8\n1 0 3\n0 0 3\n0 1 4\n1 3 0\n1 2 4\n0 2 1\n1 4 2\n1 0 1\n"],
        read: |r| {
            let [n, q] = r.at_least([1, 1])?;
            r.repeat(q, |r| {
                r.int(0..=1)?;
                r.row(2, 0..n)
            })
        },
    },
    Format {
        name: "tree-from-zero",
        size: Size::Counted,
        samples: &["6\n0 1\n0 2\n2 3\n2 4\n5 4\n", "3\n1 0\n1 2\n"],
        read: |r| {
            let n = r.count()?;
            r.tree(n, 0, 0)
        },
    },
    Format {
        name: "queries-of-three-widths",
        size: Size::Counted,
        samples: &[
            "7\n1 12\n1 5\n3\n2 5 2\n1 40\n3\n2 12 1\n",
            "4\n1 100\n2 7 3\n1 8\n3\n",
        ],
        read: |r| {
            r.counted(|r| match r.int(1..=3)? {
                1 => r.row(1, 1..),
                2 => r.row(2, 1..),
                _ => r.row(0, ..),
            })
        },
    },
    Format {
        name: "upper-triangle",
        size: Size::Counted,
        samples: &[
            "4\n7 2 11\n5 9\n3\n",
            "2\n8\n",
            "5\n4 16 1 9\n12 6 6\n20 2\n13\n",
        ],
        read: |r| {
            let n = r.count()?;
            (1..n).try_for_each(|i| r.row(n - i, 1..).map(drop))
        },
    },
    Format {
        name: "probabilities",
        size: Size::Counted,
        samples: &[
            "3\n0.25 0.70 0.45\n",
            "1\n0.50\n",
            "5\n0.12 0.93 0.08 0.61 0.37\n",
        ],
        read: |r| {
            let n = r.count()?;
            r.repeat(n, |r| {
                require((0.0..=1.0).contains(&r.decimal(2)?), "a probability")
            })?;
            r.end_line()
        },
    },
    Format {
        name: "submissions",
        size: Size::Counted,
        samples: &[
            "3 6\n1 WA\n1 AC\n3 WA\n2 AC\n3 WA\n3 AC\n",
            "5 3\n4 AC\n5 WA\n4 WA\n",
        ],
        read: |r| {
            let [n, m] = r.at_least([1, 0])?;
            r.repeat(m, |r| {
                r.int(1..=n)?;
                r.keyword(&["AC", "WA"])?;
                r.end_line()
            })
        },
    },
    Format {
        name: "sets-on-two-lines",
        size: Size::Counted,
        samples: &[
            "3 6\n2\n1 4\n4\n2 3 5 6\n1\n4\n",
            "2 9\n3\n2 7 9\n5\n1 3 4 7 8\n",
        ],
        read: |r| {
            let [n, m] = r.at_least([1, 1])?;
            r.repeat(n, |r| {
                let size = r.count()?;
                require(distinct(r.row(size, 1..=m)?), "distinct members")
            })
        },
    },
];
