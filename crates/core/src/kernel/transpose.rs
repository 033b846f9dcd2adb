//! Transposing squares of words, and of bits.

use fearless_simd::Simd;

use super::lanes::{Lanes, Line, exchange_bits, unroll};

/// Transposes the square of words in the first `V::LEN` vectors, by perfect shuffles.
#[inline(always)]
pub(super) fn transpose_words<S: Simd, V: Lanes<S>>(mut square: [V; 8]) -> [V; 8] {
    unroll!(ROUND in [1, 2, 4] => if ROUND < V::LEN {
        let before = square;
        unroll!(PAIR in [0, 1, 2, 3] => if PAIR < V::LEN / 2 {
            (square[2 * PAIR], square[2 * PAIR + 1]) = before[PAIR].interleave(before[PAIR + V::LEN / 2]);
        });
    });
    square
}

/// Transposes 64 rows in two passes, each of which keeps eight rows in registers.
#[inline(always)]
pub(super) fn transpose<S: Simd, V: Lanes<S>>(
    halfway: &mut [[V; 8]; 8],
    read: impl Fn(usize) -> V,
    mut write: impl FnMut(usize, V),
) {
    let mut rows = halfway[0];
    #[allow(clippy::needless_range_loop, reason = "it picks a column")]
    for low in 0..8 {
        unroll!(HIGH in [0, 1, 2, 3, 4, 5, 6, 7] => rows[HIGH] = read(8 * HIGH + low));
        exchange::<S, V, 8>(&mut rows);
        unroll!(HIGH in [0, 1, 2, 3, 4, 5, 6, 7] => halfway[HIGH][low] = rows[HIGH]);
    }
    for (high, eight) in halfway.iter().enumerate() {
        rows = *eight;
        exchange::<S, V, 1>(&mut rows);
        unroll!(LOW in [0, 1, 2, 3, 4, 5, 6, 7] => write(8 * high + LOW, rows[LOW]));
    }
}

/// Transposes the 32×32 matrices that have a row in each of these lines, as far as the first
/// `wanted` rows of the result need.
#[inline(always)]
pub(super) fn transpose_lines<S: Simd>(simd: S, lines: &mut [Line; 32], wanted: usize) {
    for row in 0..8 {
        let (a, c) = exchange_bits(lines[row].load(simd), lines[row + 16].load(simd), 16);
        let (b, d) = exchange_bits(lines[row + 8].load(simd), lines[row + 24].load(simd), 16);
        let ((a, b), (c, d)) = (exchange_bits(a, b, 8), exchange_bits(c, d, 8));
        unroll!(PART in [0, 1, 2, 3] => lines[row + 8 * PART].0 = [a, b, c, d][PART].into());
    }
    for eight in lines.as_chunks_mut::<8>().0.iter_mut().take(wanted.div_ceil(8)) {
        let mut rows = [eight[0].load(simd); 8];
        unroll!(ROW in [1, 2, 3, 4, 5, 6, 7] => rows[ROW] = eight[ROW].load(simd));
        exchange::<S, _, 1>(&mut rows);
        unroll!(ROW in [0, 1, 2, 3, 4, 5, 6, 7] => eight[ROW].0 = rows[ROW].into());
    }
}

/// Transposes 8×8 matrices whose elements are `UNIT` bits wide.
#[inline(always)]
fn exchange<S: Simd, V: Lanes<S>, const UNIT: u32>(rows: &mut [V; 8]) {
    unroll!(DISTANCE in [4, 2, 1] => unroll!(PAIR in [0, 1, 2, 3] => {
        let row = PAIR + (PAIR & !(DISTANCE - 1));
        (rows[row], rows[row + DISTANCE]) = exchange_bits(rows[row], rows[row + DISTANCE], UNIT * DISTANCE as u32);
    }));
}
