use crate::file::Format;
use crate::muon::orthogonalise;
use crate::tape::Tape;
use crate::trainer::{Losses, Model, Plan, random_rows, train};
use crate::vector::Row;
use fastrand::Rng;
use inarow_base::simd::{Level, dispatch};

/// One pass with every kind of layer and loss, in which vectors are used several times.
fn loss<const B: usize>(tape: &mut Tape<B>) -> f32 {
    let embedded = tape.sum([0, 1, 1]);
    let clamped = tape.clamp(&[embedded, 3], 0.5);
    let layer = tape.linear(2, clamped, 5);
    let hidden = tape.relu(layer);
    let gated = tape.product(hidden, 3);
    let most = tape.max(&[gated, 2, gated, clamped]);
    let pooled = tape.scaled_sum([most, clamped, hidden], 0.4);
    let again = tape.linear(gated, pooled, 5);

    let value = tape.output([(again, 4), (pooled, pooled)]);
    let choices = [(hidden, 3.0), (gated, 0.0), (0, 1.0)];
    let choices = choices.map(|(vector, target)| (tape.output([(vector, again)]), target));
    let loss = 2.0 * tape.sigmoid_loss(value, 0.2, 2.0) + tape.softmax_loss(&choices);
    tape.backward();
    loss
}

fn compare_with_finite_differences<const B: usize>() {
    const STEP: f32 = 1e-3;
    let weights =
        random_rows::<B>(5 + Row::<B>::WIDTH, 0.3 / B as f32 + 0.1, &mut Rng::with_seed(1));
    let mut tape = Tape::new(&weights);
    let centre = loss(&mut tape);
    let gradient = tape.parameters().1.to_vec();
    assert!(gradient[..5].iter().all(|row| row.iter().any(|slope| slope.abs() > 0.02)));

    for (row, slopes) in gradient.iter().enumerate() {
        for (lane, &slope) in slopes.iter().enumerate() {
            let [left, right] = [-STEP, STEP].map(|step| {
                tape.parameters().0[row][lane] += step;
                let moved = loss(&mut tape);
                tape.parameters().0[row] = weights[row];
                (moved - centre) / step
            });
            // Where a step crosses the kink of a clamp, only the other side is right.
            let guesses = [left, right, (left + right) / 2.0];
            let error = guesses.iter().map(|guess| (guess - slope).abs()).fold(f32::MAX, f32::min);
            assert!(error < 0.002 + 0.01 * slope.abs(), "{row} {lane}: {slope}, {left} {right}");
        }
    }
}

#[test]
fn the_gradient_is_that_of_finite_differences_at_any_width() {
    compare_with_finite_differences::<1>();
    compare_with_finite_differences::<2>();
    compare_with_finite_differences::<4>();
}

#[test]
fn a_file_keeps_the_weights_as_exactly_as_its_scale_says() {
    let rows = random_rows::<3>(2, 4.0, &mut Rng::with_seed(1));
    let exact = Format { version: 1, rows: 2, scale: 0 };
    assert_eq!(exact.read::<2>(&exact.write(&rows)), rows[..]);

    let scaled = Format { scale: 8, ..exact };
    let read = scaled.read::<2>(&scaled.write(&rows));
    assert!(read[1].iter().zip(rows[1].iter()).all(|(new, old)| *new == (old * 8.0).round() / 8.0));

    for other in [scaled, Format { version: 2, ..exact }] {
        assert!(std::panic::catch_unwind(|| other.read::<2>(&exact.write(&rows))).is_err());
    }
}

#[test]
fn a_step_of_muon_is_as_long_in_a_weak_direction_as_in_a_strong_one() {
    // Each row has one number, which is a singular value.
    let column = |row: usize| (5 * row + 3) % 16;
    let mut matrix = [Row::<1>::ZERO; 16];
    (0..16).for_each(|row| matrix[row][column(row)] = (-1.3f32).powi(row as i32));
    let before = matrix;
    dispatch!(Level::new(), simd => orthogonalise(simd, &mut matrix));
    for (new, old) in matrix.iter().zip(&before).flat_map(|(new, old)| new.iter().zip(old.iter())) {
        let is_right = if *old == 0.0 { *new == 0.0 } else { (new - old.signum()).abs() < 0.35 };
        assert!(is_right, "{old} became {new}");
    }
}

/// Learns the exclusive or of two bits, which needs its hidden layer.
struct Xor;

impl Model<1> for Xor {
    type Example = [usize; 2];
    const FORMAT: Format<1> = Format { version: 1, rows: 5, scale: 0 };

    fn first_weights(random: &mut Rng) -> Vec<Row<1>> {
        random_rows(5, 0.25, random)
    }

    fn gather(&mut self, _: usize, _: &[Row<1>]) -> std::io::Result<Vec<[usize; 2]>> {
        Ok(vec![[0, 0], [0, 1], [1, 0], [1, 1]])
    }

    fn plan(&mut self, _: usize, _: usize) -> Plan {
        Plan { window: 1, batches: 300, batch_size: 8, rates: [0.1, 0.0] }
    }

    fn learn(&mut self, &[a, b]: &[usize; 2], tape: &mut Tape<1>, losses: &mut Losses) {
        let sum = tape.sum([a, 2 + b]);
        let hidden = tape.relu(sum);
        losses.add("xor", tape.sigmoid_loss(tape.output([(hidden, 4)]), (a ^ b) as f32, 1.0));
        tape.backward();
    }
}

#[test]
fn the_trainer_learns() {
    let mut lines = Vec::new();
    let mut report = |line: &str, _: &[u8]| {
        lines.push(line.to_owned());
        Ok(())
    };
    train(Xor, 2, &mut report).unwrap();
    assert!(lines[0].contains("new examples: xor 0.") && !lines[0].contains("examples: xor 0.0"));
    assert!(lines[1].contains("new examples: xor 0.00"), "{lines:?}");
}
