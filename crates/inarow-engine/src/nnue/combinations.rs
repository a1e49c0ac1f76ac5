//! Numbers the shapes that one side has on the four lines through a cell, in whatever order.

use super::shapes::{SHAPES, Shape};
use std::sync::LazyLock;

/// The shapes up to this one count as the same. A line without stones has no other, in Connect6 too.
const BLANK: usize = Shape::OpenOne as usize;
/// The multisets of four shapes.
pub const COMBINATIONS: usize = choose(SHAPES - BLANK + 3, 4);

/// By four shapes, as the digits of a number in base 16. Four blank lines have the number 0.
pub type Combinations = [u16; 1 << 16];

pub fn combinations() -> &'static Combinations {
    static ALL: LazyLock<Box<Combinations>> = LazyLock::new(|| {
        let all: Box<[u16]> = (0..1 << 16).map(number).collect();
        all.try_into().expect("there is a number for any shapes")
    });
    &ALL
}

/// The rank in the combinatorial number system.
fn number(shapes: usize) -> u16 {
    let mut lines = [0, 4, 8, 12].map(|shift| (shapes >> shift & 15).clamp(BLANK, SHAPES - 1));
    lines.sort_unstable();
    let [a, b, c, d] = lines.map(|shape| shape - BLANK);
    (a + choose(b + 1, 2) + choose(c + 2, 3) + choose(d + 3, 4)) as u16
}

#[inline(always)]
const fn choose(n: usize, k: usize) -> usize {
    let (mut ways, mut taken) = (1, 0);
    while taken < k {
        ways = ways * n.saturating_sub(taken) / (taken + 1);
        taken += 1;
    }
    ways
}

#[test]
fn each_multiset_of_shapes_has_a_number_of_its_own() {
    let mut multisets = vec![None; COMBINATIONS];
    for (shapes, &number) in combinations().iter().enumerate() {
        let mut lines = [0, 4, 8, 12].map(|shift| (shapes >> shift & 15).max(BLANK));
        lines.sort();
        if lines[3] < SHAPES {
            assert_eq!(*multisets[usize::from(number)].get_or_insert(lines), lines);
        }
    }
    assert_eq!(multisets[0], Some([BLANK; 4]));
    assert!(multisets.iter().all(Option::is_some));
}
