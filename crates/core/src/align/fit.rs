//! How well a cue fits in a pose.

use std::cmp::Ordering;

use sparsefield_base::{Bitmap, Pose};

use crate::likeness::Likeness;

/// Poses to climb from.
const BEAM: usize = 3;
/// The contrast that leaves no doubt about the pose. The right one has 0.8 at 10% flips.
const CONVINCING: f64 = 0.5;
/// What a correlation counts for if recall has not come to rest.
const RESTLESS: f64 = 0.7;

/// `S` holds a state.
#[derive(Clone)]
pub(super) struct Fit<S = Bitmap> {
    pub pose: Pose,
    /// The state in which recall came to rest, if it did.
    pub rest: Option<S>,
    /// Between the cue and what recall made of it. A blank result scores zero.
    pub correlation: f64,
    /// How much darker the cue is where the result is dark than where it is light.
    contrast: f64,
}

impl<S: PartialEq> Fit<S> {
    pub fn new(pose: Pose, rest: Option<S>, likeness: Likeness) -> Self {
        Self { pose, rest, correlation: likeness.correlation(), contrast: likeness.contrast() }
    }

    pub fn map<T>(self, hold: impl FnOnce(S) -> T) -> Fit<T> {
        let Self { pose, rest, correlation, contrast } = self;
        Fit { pose, rest: rest.map(hold), correlation, contrast }
    }

    pub fn restless(self) -> Self {
        Self { rest: None, ..self }
    }

    pub fn is_convincing(&self) -> bool {
        self.rest.is_some() && self.contrast >= CONVINCING
    }

    /// A state that is still changing may merely have kept much of the cue.
    fn merit(&self) -> f64 {
        self.correlation * if self.rest.is_some() { 1.0 } else { RESTLESS }
    }

    /// Best first. Among equals, the smaller movement wins.
    pub fn order(a: &Self, b: &Self) -> Ordering {
        let movement = |pose: Pose| f64::from(pose.dx.abs() + pose.dy.abs()) + pose.degrees.abs();
        b.merit().total_cmp(&a.merit()).then(movement(a.pose).total_cmp(&movement(b.pose)))
    }

    pub fn best(fits: impl IntoIterator<Item = Self>) -> Self {
        fits.into_iter().min_by(Self::order).expect("every search has a pose")
    }

    /// The best few that came to rest in different states, best first. One of them may be restless.
    pub fn leaders(mut fits: Vec<Self>) -> Vec<Self> {
        fits.sort_by(Self::order);
        let mut leaders: Vec<Self> = Vec::new();
        for fit in fits {
            if leaders.len() < BEAM && leaders.iter().all(|other| other.rest != fit.rest) {
                leaders.push(fit);
            }
        }
        leaders
    }
}
