//! Minimising a penalised loss by Newton's method, with the Fisher information as its curvature.

use std::array::from_fn;

/// Keeps weights small where the data says little. The features are all of the order of 1.
const PENALTY: f64 = 0.1;
const MOST_STEPS: usize = 100;
const SMALLEST_GAIN: f64 = 1e-6;

/// A loss, with its gradient and curvature, at one point.
pub struct Slope<const N: usize> {
    pub loss: f64,
    gradient: [f64; N],
    curvature: [[f64; N]; N],
}

impl<const N: usize> Slope<N> {
    /// Adds `pull × direction` to the gradient, and `bend` along `direction` to the curvature.
    pub fn add(&mut self, direction: &[f64; N], pull: f64, bend: f64) {
        for (at, along) in direction.iter().enumerate() {
            self.gradient[at] += pull * along;
            for (cell, across) in self.curvature[at].iter_mut().zip(direction) {
                *cell += bend * along * across;
            }
        }
    }

    fn of_penalty(weights: &[f64; N]) -> Self {
        Self {
            loss: PENALTY * dot(weights, weights) / 2.0,
            gradient: weights.map(|weight| PENALTY * weight),
            curvature: from_fn(|row| from_fn(|column| if row == column { PENALTY } else { 0.0 })),
        }
    }

    /// Solves `curvature × step = gradient`. The penalty keeps every pivot positive.
    fn step(&self) -> [f64; N] {
        let (mut matrix, mut step) = (self.curvature, self.gradient);
        for pivot in 0..N {
            for row in (0..N).filter(|&row| row != pivot) {
                let factor = matrix[row][pivot] / matrix[pivot][pivot];
                matrix[row] =
                    from_fn(|column| matrix[row][column] - factor * matrix[pivot][column]);
                step[row] -= factor * step[pivot];
            }
        }
        from_fn(|at| step[at] / matrix[at][at])
    }
}

/// The weights with the least loss. `add_loss` adds the data's part at the given weights.
pub fn minimise<const N: usize>(add_loss: impl Fn(&[f64; N], &mut Slope<N>)) -> [f64; N] {
    let slope_at = |weights: &[f64; N]| {
        let mut slope = Slope::of_penalty(weights);
        add_loss(weights, &mut slope);
        slope
    };
    let mut weights = [0.0; N];
    let mut slope = slope_at(&weights);
    for _ in 0..MOST_STEPS {
        let step = slope.step();
        if dot(&step, &slope.gradient) < SMALLEST_GAIN {
            break;
        }
        let mut shorter_and_shorter = (0..20).map(|halvings| {
            let tried = from_fn(|at| weights[at] - step[at] / f64::from(1 << halvings));
            (slope_at(&tried), tried)
        });
        match shorter_and_shorter.find(|(there, _)| there.loss < slope.loss) {
            Some(better) => (slope, weights) = better,
            None => break,
        }
    }
    weights
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recovers_a_line_from_its_points() {
        let [intercept, rise] = minimise(|weights, slope| {
            for x in (-500..500).map(f64::from) {
                let miss = dot(weights, &[1.0, x]) - (3.0 - 2.0 * x);
                slope.loss += miss * miss / 2.0;
                slope.add(&[1.0, x], miss, 1.0);
            }
        });
        assert!((intercept - 3.0).abs() < 1e-3 && (rise + 2.0).abs() < 1e-3);
    }
}
