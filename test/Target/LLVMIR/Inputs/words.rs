use std::collections::BTreeMap;

struct Loud;

impl Drop for Loud {
    fn drop(&mut self) {
        println!("dropped");
    }
}

fn main() {
    let mut counts = BTreeMap::new();
    for word in "a b a c b a".split(' ') {
        *counts.entry(word).or_insert(0) += 1;
    }
    println!("{:?}", counts);
    let result = std::panic::catch_unwind(|| {
        let _loud = Loud;
        counts["z"]
    });
    println!("caught: {}", result.is_err());
}
