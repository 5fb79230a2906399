//! Solves an overdetermined linear system for a small largest residual.

const ROUNDS: usize = 60;

/// Keeps nearly dependent columns from taking large, cancelling coefficients, which single precision would spoil.
const RIDGE: f64 = 1e-5;

/// Lawson's iteration: least squares, again and again, each time with more weight on the rows that fit worst.
pub fn solve(rows: &[Vec<f64>], targets: &[f64]) -> Vec<f64> {
    let mut weights = vec![1.0; rows.len()];
    for _ in 0..ROUNDS {
        let solution = least_squares(rows, targets, &weights);
        let errors: Vec<f64> = rows.iter().zip(targets).map(|(row, y)| (dot(row, &solution) - y).abs()).collect();
        let worst = errors.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        // The two floors damp the iteration and let a row that once fitted well count again.
        weights.iter_mut().zip(&errors).for_each(|(weight, error)| *weight *= error / worst + 0.5);
        let mean = weights.iter().sum::<f64>() / weights.len() as f64;
        weights.iter_mut().for_each(|weight| *weight = *weight / mean + 1e-3);
    }
    least_squares(rows, targets, &weights)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn least_squares(rows: &[Vec<f64>], targets: &[f64], weights: &[f64]) -> Vec<f64> {
    let size = rows[0].len();
    // The upper triangle of the normal equations, with the right-hand side as a last column.
    let mut system = vec![vec![0.0; size + 1]; size];
    for ((row, target), weight) in rows.iter().zip(targets).zip(weights) {
        for (i, equation) in system.iter_mut().enumerate() {
            let scale = weight * row[i];
            add_scaled(&mut equation[i..size], scale, &row[i..]);
            equation[size] += scale * target;
        }
    }
    system.iter_mut().enumerate().for_each(|(i, equation)| equation[i] += RIDGE);

    // Gaussian elimination. The matrix is symmetric and positive definite, so it needs no pivoting.
    for i in 0..size {
        let (done, rest) = system.split_at_mut(i + 1);
        let pivot = &done[i];
        for (j, equation) in (i + 1..).zip(rest) {
            add_scaled(&mut equation[j..], -pivot[j] / pivot[i], &pivot[j..]);
        }
    }
    let mut solution = vec![0.0; size];
    for (i, equation) in system.iter().enumerate().rev() {
        solution[i] = (equation[size] - dot(&equation[i + 1..size], &solution[i + 1..])) / equation[i];
    }
    solution
}

fn add_scaled(sum: &mut [f64], scale: f64, values: &[f64]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}
