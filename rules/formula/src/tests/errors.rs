//! What a beginner is told.

use rulelab_sdk::language::Language;

use super::{compile, grid};
use crate::{Formula, limits};

const STATES: &str = "states dead, alive\n";

#[track_caller]
fn refusal(text: &str) -> String {
    match Formula::compile("a.ca", text) {
        Ok(_) => panic!("this was accepted: {text}"),
        Err(message) => message,
    }
}

#[test]
fn each_usual_mistake_gets_its_column_and_a_suggestion() {
    for (marked, advice) in [
        ("kernel |random = 1 within 3", "a kernel cannot be named `random`"),
        ("dead -> |alvie", "did you mean `alive`?"),
        ("dead -> |Alive", "did you mean `alive`?"),
        ("dead -> alive if |cuont(alive) == 3", "did you mean `count`?"),
        ("dead -> alive if |count == 3", "write `count(…)`"),
        ("dead -> alive if count(alive) |= 3", "to compare, write `==`"),
        ("dead -> alive if x > 1 |&& y > 1", "write `and`"),
        ("dead -> alive if |!chance(0.5)", "write `not`"),
        ("dead -> |if x > 1 then alive", "has no `else`"),
        ("dead -> alive if x > 1 |else dead", "`if A then B else C`"),
        ("let a = 1 |if x > 1 else 0", "`if A then B else C`"),
        ("dead -> alive if chance(|0,5)", "write `0.5`"),
        ("dead -> alive if max(x, |0,5) > 1", "write `0.5`"),
        ("any -> max(|0,5)", "put a space after the comma"),
        ("any -> dead if chance(|50)", "write `0.5`"),
        ("any -> dead if random(|1) < 0.5", "write `random()`"),
        ("any -> dead if |neighbors == 3", "like `count(alive)`"),
        ("any -> dead if chance(|alive)", "not a probability"),
        ("param b = {|8..3} in 0..8", "the smaller number comes first"),
        ("dead -> alive if x > |2,5", "write `2.5`"),
        ("param p = |0,01 in 0..1", "write `0.01`"),
        ("param p = 0.5 in 0..|0,9", "write `0.9`"),
        ("dead -> alive if chance(1|%)", "write `0.01`"),
        ("dead -> alive if x > |−1", "plain minus"),
        ("dead |–> alive", "write `->`"),
        ("color alive = |“#ff0000”", "plain quote"),
        ("color alive = |#ff0000", "in quotes"),
        ("dead -> alive if 2 <= x |<= 3", "`n in 2..3`"),
        ("let u = self\nany -> sum(|u)", "write `sum(other.u)`"),
        ("let sick = self == 1\nany -> count(|sick)", "write `count(other.sick)`"),
        ("any -> sum(|alive)", "write `count(alive)`"),
        ("any -> count(|other)", "write `sum`"),
        ("any -> dead if |alive", "write `self == alive`"),
        ("any -> dead if count(alive) == 2 or |3", "not a truth"),
        ("any -> |other", "only inside `count`"),
        ("any -> at(|x, 0)", "only on numbers and parameters"),
        ("any -> at(|501, 0)", "at most 500"),
        ("any -> random(|2.5)", "round it with `floor"),
        ("any -> count|(alive", "not closed"),
        ("any -> alive|)", "no `(` for it"),
        ("any -> |2x", "write `2 * x`"),
        ("any -> alive|\u{200b}", "U+200B"),
        ("|self > 0 -> dead", "`any -> 0 if self > 3`"),
        ("|n = 3", "write `let n = …`"),
        ("|neighbours moore", "did you mean `neighbors`?"),
        ("neighbors |more", "did you mean `moore`?"),
        ("neighbors moore |0\nany -> 0", "from 1 to 500"),
        ("any -> dead\n  |let n = 1", "remove the spaces"),
        ("any -> dead\n|if x > 1", "indent this one"),
        ("param |Speed = 1 in 0..2", "must start with a letter from a to z"),
        ("param k = 3|", "expected `in`"),
        ("param k = |9 in 1..8", "outside the limits 1..8"),
        ("let |alive = 1", "already used in line 1"),
        ("|states 3", "line 1 already has `states`"),
        ("let |a = b\nlet b = at(1, 0).a", "depends on itself through `b`"),
        ("param s = a of a, b\nany -> s == |c", "use one of: a, b"),
        ("|start self", "cannot read `self`"),
        ("let a = at(400, 0)\n|any -> at(400, 0).a", "sees 800 cells far"),
    ] {
        assert_refused_at_mark(marked, advice);
    }
    assert!(refusal("# Nothing yet\n").contains("has no transition"));
}

#[test]
fn so_does_each_mistake_with_fields_and_kernels() {
    let nine_fields = String::from_iter((1..8).map(|n| format!("field f{n} = 0 in 0..1\n")));
    for (marked, advice) in [
        (&*(nine_fields + "field |last = 0 in 0..1"), "at most 8 fields"),
        ("field |state = 0 in 0..1", "another name"),
        ("field |φ = 0 in 0..1", "from a to z"),
        ("field |u = 0 in 0..1", "already used in line 2"),
        ("field v = 0|", "expected `in`"),
        ("field v = |x in 0..1", "only on numbers and parameters"),
        ("field v = 0 in 0..|u", "only on numbers and parameters"),
        ("field v = 1 |/ 0 in 0..1\nnext u = v", "is inf, but it must be finite"),
        ("field v = 0 in |1..1\nnext u = v", "from a smaller number to a greater one"),
        ("|let n = u", "`next u = 0.9 * u`"),
        ("|u = u + 1", "`next u = …`"),
        ("|u -> u + 1", "write `next u = …`"),
        ("next u = 1\nnext |u = 2", "line 3 already has `next u`"),
        ("start u = 1\nstart |u = 2", "line 3 already has `start u`"),
        ("next |U = 1", "did you mean `u`?"),
        ("start |w = 1", "use one of: u"),
        ("let n = 1\nnext |n = 2", "`field n = 0.0 in 0.0..1.0`"),
        ("next |self = 1", "transitions such as"),
        ("next u |+ 1", "expected `=`"),
        ("|start u = u + 1", "cannot read `self`, a field"),
        ("next u = 1\n|update async", "line 2 has a field, so all cells change at once"),
        ("next u = 1\n|needs update async", "all cells change at once"),
        ("next u = 1\n|needs edges infinite", "must be finite"),
        ("|0 -> 1 rate 1", "there can be no events"),
        ("next u = sum(|u)", "write `sum(other.u)`"),
        ("any -> 1 if |u", "not a truth"),
        ("next u = laplacian(u |* u)", "`let value = …`"),
        ("next u = laplacian(|self)", "a field or a `let`"),
        ("next u = |laplacian(u, u)", "takes one field"),
        ("next u = |laplacain(u)", "did you mean `laplacian`?"),
        ("next u = |r", "only in a kernel's weights"),
        ("let far = r > 0.5\nnext u = |far", "only in a kernel's weights"),
        ("let far = r > 0.5\nnext u = at(1, 0).|far", "only in a kernel's weights"),
        ("let far = r > 0.5\nlet a = laplacian(|far)", "only in a kernel's weights"),
        ("kernel k = 1|", "expected `within`"),
        ("kernel k = r |* u within 3", "only on `r`, numbers and parameters"),
        ("kernel k = |random() within 3", "only on `r`, numbers and parameters"),
        ("kernel k = |k(u) within 3", "only on `r`, numbers and parameters"),
        ("kernel k = 1 within |u", "only on numbers and parameters"),
        ("param r = 3 in 1..9\nkernel k = 1 |- r within r", "hides the kernel's distance"),
        ("kernel k = 1 within 3\nnext u = |k", "as in `k(heat)`"),
        ("kernel k = 1 within 3\nnext u = at(1, 0).|k", "`let near = k(heat)`"),
        ("kernel ring = 1 within 3\nnext u = |rign(u)", "did you mean `ring`?"),
        ("kernel k = 1 within |0.5\nnext u = k(u)", "from 1 to 300"),
        ("kernel k = 1 within |301\nnext u = k(u)", "from 1 to 300"),
        ("kernel k = |r within 1\nnext u = k(u)", "add up to 0"),
        ("kernel k = 1 |/ r within 3\nnext u = k(u)", "at r = 0 is not finite"),
        ("kernel k = 1 |% floor(r) within 3\nnext u = k(u)", "divided by 0 at r = 0"),
        ("kernel k = 1 within 300\nlet a = k(u) * u\nnext |u = k(a)", "sees 598 cells far"),
        ("kernel k = 1 within 300\nlet a = u * u\nnext |u = k(a) + k(u)", "too large"),
    ] {
        assert_refused_at_mark(&format!("field u = 0.0 in 0.0..1.0\n{marked}"), advice);
    }
}

/// The `|` marks the place, and is no part of the text.
#[track_caller]
fn assert_refused_at_mark(marked: &str, advice: &str) {
    let (before, after) = marked.split_once('|').unwrap();
    let line = 2 + before.matches('\n').count();
    let mut column = 1 + before.rsplit('\n').next().unwrap().chars().count();
    if after.starts_with('#') {
        // The line ends before the space, since the rest is a comment.
        column -= 1;
    }
    let message = refusal(&format!("{STATES}{before}{after}"));
    let place = if marked.starts_with("|self") { "2:6".into() } else { format!("{line}:{column}") };
    assert!(message.starts_with(&format!("a.ca:{place}: ")), "{marked}\n{message}");
    assert!(message.contains(advice), "{marked}\n{message}");
}

#[test]
fn a_fault_names_its_line_and_its_cell() {
    for (result, expected) in [
        ("self + 1", "3:13: the result at (1, 0) is 2, but the states are 0 to 1"),
        ("self / 2", "3:13: the result at (1, 0) is 0.5, which is no state"),
        ("0 % (1 - self)", "3:10: a whole number was divided by 0 at (1, 0)"),
        ("0 * (self + 1)^70", "3:22: a whole number outgrew 64 bits at (1, 0)"),
        ("1^(0 - self)", "3:9: a whole number got a negative exponent at (1, 0)"),
        ("0 * floor(1 / (1 - self))", "3:12: `floor` got a value that is too large"),
        ("random(1 - self)", "3:8: `random` got a bound outside"),
    ] {
        let instance = compile(&format!("{STATES}\nany -> {result}"));
        grid(&["000"]).step(&instance).unwrap();
        let in_step = grid(&["001"]).step(&instance).unwrap_err();
        assert!(in_step.starts_with(&format!("test.ca:{expected}")), "{in_step}");
        assert_eq!(grid(&["001"]).update(&instance, &[[0, 0], [2, 0]]), Err(in_step));
    }
}

#[test]
fn a_transition_that_can_never_apply_gets_a_warning() {
    for (text, expected) in [
        ("dead -> alive if count(alive) == 9", Some("2:1: this transition never applies: its")),
        ("dead -> alive if self == alive", Some("2:1")),
        ("param p = 0.5 in 0..1\ndead -> alive if count(alive) > 8 and chance(p)", Some("3:1")),
        ("color 9 = \"#ffffff\"\n0 -> 1", Some("never used")),
        ("field u = 0 in 0..1\n0 -> 1", Some("2:7: nothing reads or changes this field")),
        ("field u = 0 in 0..1\n0 -> 1 if highest(other.u) > 0.5", None),
        ("kernel k = 1 within 3\n0 -> 1", Some("2:8: this kernel is never used")),
        ("2 -> dead", Some("there is no state 2")),
        ("0 -> 1\nmeasure alive = mean(self)", Some("no longer the count")),
        ("0 -> 1\nmeasure alive = total(self)", None),
        ("dead -> alive\ndead -> dead if chance(0.1)", Some("3:1")),
        ("any -> alive\ndead -> dead", Some("move it up")),
        ("dead -> alive\nalive -> dead\nany -> dead if chance(0.01)", Some("4:1")),
        ("dead -> alive if count(alive) > 1\ndead -> dead if count(alive) == 3", Some("3:1")),
        ("dead -> alive if count(alive) == 3\ndead -> dead if count(alive) > 1", None),
        ("dead -> alive if chance(0.5)\ndead -> dead if chance(0.5)", None),
        ("param p = 0.0 in 0..1\ndead -> alive if chance(p)", None),
        ("param p = 1.0 in 0..1\ndead -> alive if chance(p)\ndead -> dead", None),
        ("param r = 1 in 1..3\nneighbors moore r\ndead -> alive if count(alive) == 9", None),
    ] {
        let warnings =
            Formula::compile("a.ca", &format!("{STATES}{text}")).unwrap().describe().warnings;
        assert_eq!(warnings.len(), usize::from(expected.is_some()), "{text}\n{warnings:?}");
        assert!(expected.is_none_or(|part| warnings[0].contains(part)), "{text}\n{warnings:?}");
    }
}

#[test]
fn whatever_is_past_a_limit_is_refused_by_name() {
    let lets = |count: usize, value: &str| -> String {
        let line =
            |n: usize| format!("let a{} = {}\n", n + 1, value.replace('@', &format!("a{n}")));
        format!("let a0 = self\n{}any -> a{count} % 2", String::from_iter((0..count).map(line)))
    };
    for (text, expected) in [
        ("#".repeat(limits::TEXT_BYTES + 1), "at most 128 KiB"),
        ("0 -> 1\n".repeat(1001), "at most 1000 statements"),
        (format!("0 -> {}", "(".repeat(100_000)), "nested more than 64 deep"),
        (format!("0 -> {}1", "-".repeat(100_000)), "nested more than 64 deep"),
        (format!("0 -> 1{}", "+1".repeat(50_000)), "chain of more than 256"),
        (format!("0 -> max(0{})", ", random(2)".repeat(1025)), "at most 1024 places"),
        (format!("0 -> {}", "a".repeat(65)), "at most 64 letters"),
        ("0 -> 9223372036854775808".into(), "below 2^63"),
        ("neighbors moore 500\n0 -> count(1) > 0".into(), "too large"),
        ("neighbors moore 100\n0 -> count(other > dx) > 0".into(), "too large"),
        ("neighbors moore 5\n0 -> sum(dx * sum(dx * sum(dx * sum(dx))))".into(), "too large"),
        (lets(300, "at(1, 0).@ + 1"), "too large"),
    ] {
        let message = refusal(&text);
        assert!(message.contains(expected), "{message}");
    }
    compile(&lets(990, "(@ + self) % 7"));
    compile(&format!("0 -> {}self{}{}", "(".repeat(63), ")".repeat(63), "*self".repeat(250)));
}
