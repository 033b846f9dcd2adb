//! Trying the rehearsed damage by real recall, and stressing the lessons that were not learned.

use sparsefield_base::{Result, Size};

use crate::draft::Draft;
use crate::repair::repair;
use crate::trained::Trained;
use crate::trial::{Trial, run_all, shortfall};
use crate::tuning::*;
use crate::wiring::{Effort, Search};

/// A network, and how much a better one could gain.
#[derive(Clone)]
pub(crate) struct Attempt {
    pub trained: Trained,
    /// Zero if nothing is wanting, below one if noise is undone but some other damage is not, and
    /// above one otherwise.
    pub want: f64,
}

impl Attempt {
    /// Also returns the lessons whose damage is not undone.
    pub fn judge(trained: Trained, search: Search) -> Result<(Self, Vec<usize>)> {
        let (job, mut failed) = (search.job, Vec::new());
        if !trained.report.recalls_well || trained.report.shortfall > ENOUGH_SHORTFALL {
            return Ok((Self { want: 1.0 + 2.0 * trained.report.shortfall.max(0.0), trained }, failed));
        }
        let findable = |trial| {
            run_all(&[trial], &trained.model, job, 0)
                .map(|cases| Vec::from_iter(cases.into_iter().filter(|case| case.is_findable)))
        };
        let mut shortfalls = Vec::new();
        for drill in &search.candidates.lessons.drills {
            let Some(damage) = drill.damage else { continue };
            let cases = findable(Trial::rehearsed(damage, job))?;
            shortfalls.push(shortfall(&cases));
            failed.extend(
                cases.iter().filter(|case| case.wrong > 0).map(|case| drill.first_lesson + case.image),
            );
        }
        if !shortfalls.is_empty() || job.targets.layout.tones().bits() > 1 {
            shortfalls.push(shortfall(&findable(Trial::harsh(job))?));
        }
        failed.sort_unstable();
        failed.dedup();
        let tolerated = EVERYDAY_SHORTFALL * (job.neurons() as f64 / Size::DEFAULT.pixels() as f64).min(1.0);
        let want = shortfalls.iter().filter(|&&shortfall| shortfall > tolerated).sum::<f64>()
            / shortfalls.len().max(1) as f64;
        Ok((Self { trained, want }, failed))
    }

    pub fn undoes_noise(&self) -> bool {
        self.want < 1.0
    }

    /// This one, unless the other wants less by more than `gain`.
    pub fn unless_beaten(self, other: Self, gain: f64) -> Self {
        if other.want < self.want - gain { other } else { self }
    }
}

/// Repairs the network that `start` makes. While some rehearsed damage is not undone, does so again
/// with more weight on those lessons. `stress` has each lesson's extra weight, and keeps it.
pub(crate) fn practise(
    search: Search,
    stress: &mut Vec<f32>,
    start: impl Fn(Search) -> Result<Draft>,
) -> Result<(Attempt, Draft)> {
    stress.resize(search.candidates.lessons.lessons.len(), 1.0);
    let trials = (!search.is_vast()).then(|| Trial::noise(search.job));
    let mut best = None::<(Attempt, Draft)>;
    for _ in 0..PRACTICE_ROUNDS {
        let search = Search { stress, ..search };
        let mending = Search { effort: Effort { loyalty: 0.0, ..search.effort }, ..search };
        let mut draft = repair(start(search)?, mending, trials.as_slice())?;
        let (attempt, failed) = Attempt::judge(Trained::verify(&mut draft, search.job)?, search)?;
        let is_hopeful = attempt.want > 0.0 && attempt.want < PRACTICABLE_WANT && !failed.is_empty();
        if best.as_ref().is_none_or(|(best, _)| attempt.want < best.want) {
            best = Some((attempt, draft));
        }
        if !is_hopeful {
            break;
        }
        failed.into_iter().for_each(|lesson| stress[lesson] = (stress[lesson] * STRESS).min(MOST_STRESS));
    }
    Ok(best.expect("there is a first round"))
}
