//! What training concludes, as values.

use serde::Serialize;

use crate::settings::{Rule, Settings};

/// How one image fares. Recall is judged against plain lookup of the nearest image, on the same cues.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// It comes back exactly, about as often as lookup finds it.
    Recalled,
    /// So it does, but it is so like another image that lookup confuses them too.
    Ambiguous,
    /// It is a fixed point, but its cues too often end in another image.
    Confused,
    /// It is a fixed point, but its cues too often end with pixels wrong.
    Inexact,
    /// It is not a fixed point.
    Unstable,
}

impl Verdict {
    /// Whether no network could do much better.
    pub fn is_good(self) -> bool {
        matches!(self, Self::Recalled | Self::Ambiguous)
    }
}

/// What would help a memory that does not recall well. It displays and serialises as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[non_exhaustive]
pub enum Advice {
    /// The number of links was given.
    #[strum(to_string = "ask for more links, or leave their number to the trainer")]
    MoreLinks,
    /// A limit on length, fan-out or weight was given.
    #[strum(to_string = "loosen the limits on length, fan-out or weight, or store fewer images")]
    LooserLimits,
    /// The trainer was free, and took all the links that it tries by itself.
    #[strum(to_string = "use a larger size, fewer images or images that differ more, or ask for more links")]
    MorePixels,
    /// The wiring was kept as it was.
    #[strum(to_string = "rewire the topology, use one with more links, or let the trainer learn the wiring")]
    Rewire,
    /// It was rewired already.
    #[strum(to_string = "use a topology with more links, or fewer images")]
    LargerTopology,
}

impl Advice {
    pub(crate) fn after(settings: &Settings) -> Self {
        let is_limited =
            settings.max_length.is_some() || settings.max_fan_out.is_some() || settings.max_weight.is_some();
        match settings.rule() {
            Rule::Learned if settings.links.is_some() => Self::MoreLinks,
            Rule::Learned if is_limited => Self::LooserLimits,
            Rule::Learned => Self::MorePixels,
            _ if settings.rewire => Self::LargerTopology,
            _ => Self::Rewire,
        }
    }
}

impl Serialize for Advice {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
