//! What a formula lets the host assume.

use rulelab_sdk::Shape;
use rulelab_sdk::language::Instance;

use super::compile;

#[test]
fn range_purity_and_quiescence() {
    let plain = Shape::new(2).pure(true).quiescent(true);
    for (text, expected) in [
        ("0 -> 1 if count(1) == 3\n1 -> 0 if not count(1) in 2..3", plain),
        ("0 -> 1 if count(1) == 0", plain.quiescent(false)),
        ("any -> at(3, -4)", plain.range(4)),
        ("let n = count(1)\nany -> highest(other.n) > n", plain.range(2).sees_edges(true)),
        ("let is_on = self == 1\nany -> count(other.is_on) == 2", plain),
        ("let spin = 2 * self - 1\nany -> sum(other.spin) > 0", plain.sees_edges(true)),
        ("let is_off = self == 0\nany -> count(other.is_off) == 5", plain.sees_edges(true)),
        ("0 -> 1 if count(1) > 0 and chance(0.5)", plain.pure(false)),
        ("0 -> 1 if chance(1 - 0.9^count(1))", plain.pure(false)),
        ("0 -> 1 if chance(1e-9)", plain.pure(false).quiescent(false)),
        ("param p = 0.0 in 0..1\n0 -> 1 if chance(p)", plain),
        ("1 -> 0 if x > generation", plain.pure(false)),
        ("let unused = random(2) + at(9, 9)\n1 -> 0", plain),
        ("param far = false\nany -> if far then at(900, 0) else self", plain),
        ("any -> self + 1 if count(1) > 2 and self < 1", plain),
        ("any -> count(1)", plain.may_fail(true)),
    ] {
        assert_eq!(compile(text).shape().work(0), expected, "{text}");
    }
}
