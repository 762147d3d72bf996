fn main() {
    let line = std::io::stdin().lines().nth(1).unwrap().unwrap();
    let mut total: i64 = 0;
    for word in line.split(' ') {
        total += word.parse::<i64>().unwrap();
    }
    println!("{total}");
}
