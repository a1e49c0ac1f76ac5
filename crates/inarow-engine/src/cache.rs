//! What the network has said to one thread of late. Each depth meets most positions of the one before.

use crate::score::{Evaluation, Score};
use inarow_base::simd::prefetch;
use inarow_base::table::Key;
use inarow_game::geometry::Point;

const LEAST_POLICIES: usize = 1 << 9;
/// More would seldom be in the processor's caches.
const MOST_POLICIES: usize = 1 << 15;
const NODES_PER_POLICY: u64 = 4;
const EVALUATIONS_PER_POLICY: usize = 4;
/// The policy of a position with more moves is not kept.
const MOST_MOVES: usize = 120;
/// A policy is kept in steps of this.
const STEP: i32 = 8;

#[derive(Clone, Copy)]
#[repr(align(128))]
struct Policy {
    check: u64,
    /// How many steps each move lies below the best, in the order of their generation.
    gaps: [u8; MOST_MOVES],
}

/// The length of each list is a power of two.
#[derive(Clone)]
pub struct Cache {
    /// Each has 36 bits of a key, then 12 of the error and 16 of the score.
    evaluations: Vec<u64>,
    policies: Vec<Policy>,
}

#[inline(always)]
fn place<T>(list: &[T], key: Key) -> usize {
    key.0 as usize & (list.len() - 1)
}

impl Cache {
    pub fn new() -> Cache {
        Cache {
            evaluations: vec![0; LEAST_POLICIES * EVALUATIONS_PER_POLICY],
            policies: vec![Policy { check: u64::MAX, gaps: [0; MOST_MOVES] }; LEAST_POLICIES],
        }
    }

    /// Grows for a search of so many `nodes`. An entry is then in both of the places that it may belong in.
    pub fn reserve(&mut self, nodes: u64, most_bytes: usize) {
        let most = MOST_POLICIES.min(most_bytes / size_of::<Policy>()) as u64;
        while 2 * self.policies.len() as u64 <= most.min(nodes / NODES_PER_POLICY) {
            self.policies.extend_from_within(..);
            self.evaluations.extend_from_within(..);
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        prefetch(&self.evaluations[place(&self.evaluations, key)]);
    }

    #[inline(always)]
    pub fn evaluation(&self, key: Key) -> Option<Evaluation> {
        let entry = self.evaluations[place(&self.evaluations, key)];
        let evaluation =
            Evaluation { score: (entry as i16).into(), error: (entry >> 16 & 0xfff) as Score };
        (entry != 0 && (entry ^ key.1) >> 28 == 0).then_some(evaluation)
    }

    #[inline(always)]
    pub fn set_evaluation(&mut self, key: Key, Evaluation { score, error }: Evaluation) {
        let place = place(&self.evaluations, key);
        self.evaluations[place] =
            key.1 >> 28 << 28 | (error as u64) << 16 | u64::from(score as u16);
    }

    /// Gives all the `moves` of a position their policies, by `rate` if they are not known.
    #[inline(always)]
    pub fn rate(
        &mut self,
        key: Key,
        moves: &mut [(Point, i32)],
        rate: impl FnOnce(&mut [(Point, i32)]),
    ) {
        if moves.len() > MOST_MOVES {
            return rate(moves);
        }
        let place = place(&self.policies, key);
        let known = &mut self.policies[place];
        if known.check != key.1 {
            rate(moves);
            let top = moves.iter().map(|&(_, policy)| policy).max().unwrap_or(0);
            known.check = key.1;
            for (gap, (_, policy)) in known.gaps.iter_mut().zip(&*moves) {
                *gap = ((top - policy + STEP / 2) / STEP).min(u8::MAX.into()) as u8;
            }
        }
        for ((_, policy), &gap) in moves.iter_mut().zip(&known.gaps) {
            *policy = -STEP * i32::from(gap);
        }
    }
}

#[test]
fn what_is_known_outlasts_growth() {
    let mut cache = Cache::new();
    let keys = [1, 2].map(|word| Key::of(&[word], 0));
    let evaluation = Evaluation { score: -300, error: 70 };
    let mut moves = [(5, 100), (9, 21), (7, -9000)];
    cache.set_evaluation(keys[0], evaluation);
    cache.rate(keys[0], &mut moves, |_| {});

    cache.reserve(u64::MAX, usize::MAX);
    assert_eq!(keys.map(|key| cache.evaluation(key)), [Some(evaluation), None]);
    moves.iter_mut().for_each(|(_, policy)| *policy = 0);
    cache.rate(keys[0], &mut moves, |_| panic!("it was rated again"));
    assert_eq!(moves, [(5, 0), (9, -80), (7, -2040)]);
}
