// mode: resident, windows: never
use std::collections::HashMap;
use std::io::{self, Write};

static mut RUNS: i64 = 0;

fn main() {
    let mut lines = io::stdin().lines().skip(1);
    let line = lines.next().unwrap().unwrap();
    let values: HashMap<usize, i64> = line.split(' ').map(|x| x.parse().unwrap()).enumerate().collect();
    let runs = unsafe { RUNS };
    unsafe { RUNS += 1 };
    assert!(values[&0] != 4242 || runs > 0);
    // No line end: it is still in the buffer at the exit.
    write!(io::stdout(), "{}", values.values().sum::<i64>() + runs).unwrap();
    std::process::exit(0);
}
