//! Invented formats in the style of Codeforces.

use crate::formats::{Format, Size};
use crate::reader::{DIGITS, require};

pub const FORMATS: &[Format] = &[
    Format {
        name: "tests-of-scalars",
        size: Size::Counted,
        samples: &["5\n3 10 2\n7 7 1\n100 25 40\n1 1 1\n1000000000 3 999\n"],
        read: |r| r.counted(|r| r.at_least([1, 1, 1])),
    },
    Format {
        name: "tests-of-arrays",
        size: Size::Counted,
        samples: &["4\n3\n2 7 1\n1\n5\n6\n4 4 9 1 12 3\n2\n1000000000 8\n"],
        read: |r| {
            r.counted(|r| {
                let n = r.count()?;
                r.row(n, 1..)
            })
        },
    },
    Format {
        name: "tests-of-two-arrays",
        size: Size::Counted,
        samples: &["3\n4 2\n1 8 3 6\n5 5 2 9\n2 10\n7 3\n1 14\n5 1\n6 2 2 11 4\n3 9 8 1 1\n"],
        read: |r| {
            r.counted(|r| {
                let [n, _] = r.at_least([1, 1])?;
                r.matrix(2, n, 1..)
            })
        },
    },
    Format {
        name: "tests-of-doubled-arrays",
        size: Size::Counted,
        samples: &["3\n1\n4 9\n3\n2 8 5 5 1 7\n2\n10 3 6 12\n"],
        read: |r| {
            r.counted(|r| {
                let n = r.count()?;
                r.row(2 * n, 1..)
            })
        },
    },
    Format {
        name: "tests-of-binary-strings",
        size: Size::Counted,
        samples: &["4\n5\n01101\n1\n0\n8\n11100010\n3\n111\n"],
        read: |r| {
            r.counted(|r| {
                let n = r.count()?;
                r.grid(1, n, "01")
            })
        },
    },
    Format {
        name: "tests-of-brackets",
        size: Size::Counted,
        samples: &["4\n(()())\n)(\n((()\n()()(())))\n"],
        read: |r| r.counted(|r| r.string("()")),
    },
    Format {
        name: "tests-of-permutations",
        size: Size::Counted,
        samples: &["4\n4\n3 1 4 2\n1\n1\n6\n2 6 5 1 3 4\n3\n1 2 3\n"],
        read: |r| {
            r.counted(|r| {
                let n = r.count()?;
                r.permutation(n)
            })
        },
    },
    Format {
        name: "tests-of-trees",
        size: Size::Counted,
        samples: &["3\n5\n1 2\n3 1\n3 4\n5 3\n2\n2 1\n7\n4 1\n2 4\n2 6\n7 2\n3 1\n5 3\n"],
        read: |r| {
            r.counted(|r| {
                let n = r.count()?;
                r.tree(n, 1, 0)
            })
        },
    },
    Format {
        name: "tests-of-grids",
        size: Size::Counted,
        samples: &["3\n2 4\n.*..\n**.*\n1 1\n*\n3 5\n.....\n.*.*.\n*...*\n"],
        read: |r| {
            r.counted(|r| {
                let [n, m] = r.at_least([1, 1])?;
                r.grid(n, m, ".*")
            })
        },
    },
    Format {
        name: "tests-with-ranges",
        size: Size::Counted,
        samples: &["2\n5 3\n8 1 6 12 3\n1 5\n2 3\n4 4\n7 4\n2 2 9 15 4 1 10\n3 7\n1 1\n2 6\n5 6\n"],
        read: |r| {
            r.counted(|r| {
                let [n, q] = r.at_least([1, 1])?;
                r.row(n, 1..)?;
                r.repeat(q, |r| r.range(n))
            })
        },
    },
    Format {
        name: "tests-after-blank-lines",
        size: Size::Counted,
        samples: &["3\n\n2 3\n5 9\n1 4 7\n\n1 2\n6\n8 2\n\n4 1\n3 3 10 2\n5\n"],
        read: |r| {
            r.counted(|r| {
                r.end_line()?;
                let [n, m] = r.at_least([1, 1])?;
                r.row(n, 1..)?;
                r.row(m, 1..)
            })
        },
    },
    Format {
        name: "sorted-positions",
        size: Size::Counted,
        samples: &["3\n5\n2 5 9 14 30\n2\n1 100\n7\n3 4 8 15 16 23 41\n"],
        read: |r| {
            r.counted(|r| {
                let n = r.count()?;
                require(
                    r.row(n, 1..)?.is_sorted_by(|a, b| a < b),
                    "an increasing row",
                )
            })
        },
    },
    Format {
        name: "coloured-tree",
        size: Size::Counted,
        samples: &[
            "6\n0 1 1 0 0 1\n1 2\n2 3\n2 4\n1 5\n6 5\n",
            "3\n1 0 1\n3 1\n2 3\n",
        ],
        read: |r| {
            let n = r.count()?;
            r.row(n, 0..=1)?;
            r.tree(n, 1, 0)
        },
    },
    Format {
        name: "signed-updates",
        size: Size::Counted,
        samples: &["8\n+ 5\n+ 12\n? 7\n+ 3\n- 12\n? 20\n+ 8\n? 1\n"],
        read: |r| {
            r.counted(|r| {
                r.keyword(&["+", "-", "?"])?;
                r.count()
            })
        },
    },
    Format {
        name: "clock-times",
        size: Size::Counted,
        samples: &["5\n09:45\n23:10\n00:00\n12:07\n17:59\n"],
        read: |r| {
            r.counted(|r| {
                let parts: Vec<&str> = r.string(&format!("{DIGITS}:"))?.split(':').collect();
                require(
                    parts.len() == 2 && parts.iter().all(|part| part.len() == 2),
                    "hh:mm",
                )
            })
        },
    },
];
