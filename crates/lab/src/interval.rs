//! 95% confidence intervals.

const Z: f64 = 1.96;

/// Wilson's interval for a share, which stays sound at none and at all.
pub(crate) fn of_share(hits: usize, trials: usize) -> (f64, f64) {
    let (hits, trials) = (hits as f64, trials as f64);
    let (centre, spread) = (hits + Z * Z / 2.0, Z * (hits * (trials - hits) / trials + Z * Z / 4.0).sqrt());
    let share = hits / trials;
    (
        ((centre - spread) / (trials + Z * Z)).clamp(0.0, share),
        ((centre + spread) / (trials + Z * Z)).clamp(share, 1.0),
    )
}

/// The mean of `count` shares, from their sum and the sum of their squares, and the normal interval
/// around it.
pub(crate) fn of_mean(count: usize, sum: f64, squares: f64) -> (f64, (f64, f64)) {
    let (count, mean) = (count as f64, sum / count as f64);
    let variance = (squares - sum * mean).max(0.0) / (count - 1.0).max(1.0);
    let spread = Z * (variance / count).sqrt();
    (mean, ((mean - spread).max(0.0), (mean + spread).min(1.0)))
}

/// The mean of a few counts and, if there are several, Student's interval around it.
pub(crate) fn of_counts(counts: &[usize]) -> (f64, Option<(f64, f64)>) {
    let number = counts.len() as f64;
    let mean = counts.iter().sum::<usize>() as f64 / number;
    let squares: f64 = counts.iter().map(|&count| (count as f64 - mean) * (count as f64 - mean)).sum();
    let spread =
        (counts.len() > 1).then(|| student(counts.len() - 1) * (squares / (number - 1.0) / number).sqrt());
    (mean, spread.map(|spread| ((mean - spread).max(0.0), mean + spread)))
}

/// The 97.5th percentile of Student's distribution: from a table, and then by its series in 1/ν.
fn student(freedom: usize) -> f64 {
    let x = 1.0 / freedom as f64;
    [12.706, 4.303, 3.182, 2.776, 2.571]
        .get(freedom - 1)
        .copied()
        .unwrap_or(Z + x * (2.372 + x * (2.823 + x * 2.556)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_match_worked_examples() {
        let close = |(a, b): (f64, f64), (c, d): (f64, f64)| (a - c).abs() < 1e-4 && (b - d).abs() < 1e-4;
        assert!(close(of_share(50, 100), (0.4038, 0.5962)));
        assert!(close(of_share(10, 10), (0.7225, 1.0)));
        assert!(close(of_mean(2, 0.4 + 0.6, 0.16 + 0.36).1, (0.304, 0.696)));
        assert!(close(of_counts(&[9, 10, 11]).1.unwrap(), (7.5157, 12.4843)));
        assert_eq!(of_counts(&[4]), (4.0, None));
        assert!((student(6) - 2.447).abs() < 2e-3 && (student(30) - 2.042).abs() < 2e-3);
    }
}
