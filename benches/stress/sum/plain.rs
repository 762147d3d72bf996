use std::io::{read_to_string, stdin};

fn main() {
    let text = read_to_string(stdin()).unwrap();
    let values = text.split_whitespace().skip(1);
    println!("{}", values.flat_map(str::parse::<i64>).sum::<i64>());
}
