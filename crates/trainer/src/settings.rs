//! What a caller can choose about training.

use sparsefield_base::{Result, Size, Workers, require, require_within};
use sparsefield_core::Level;
use sparsefield_topology::{Blueprint, Topology, check_links};

/// How much of the network is trained.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Rule {
    /// The links are chosen along with the weights and biases.
    Learned,
    /// The weights and biases are corrected, on fixed wiring.
    Paper,
    /// Hebb's weights alone, on fixed wiring, with no bias.
    Hebb,
}

/// How to train. The same images and settings give the same model bytes on any machine.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The rule: by default `Paper` if there is a topology, and `Learned` if not.
    pub rule: Option<Rule>,
    /// The wiring to keep. Without one, the rules for fixed wiring draw the default [`Blueprint`].
    #[serde(skip)]
    pub topology: Option<Topology>,
    /// Links into each neuron. By default, learned wiring takes as few as recall well, from 7 up.
    pub links: Option<usize>,
    /// Replace those links of the topology that keep an image from being stored.
    pub rewire: bool,
    /// Start corrections from Hebb's weights, and not from zero.
    pub hebbian_start: bool,
    /// Passes of corrections over the images.
    pub epochs: usize,
    /// Seeds every random choice.
    pub seed: u64,
    /// The instruction level to run on.
    #[serde(skip)]
    pub level: Level,
    /// Leave the original images out of the model.
    pub bare: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rule: None,
            topology: None,
            links: None,
            rewire: false,
            hebbian_start: true,
            epochs: 60,
            seed: 0,
            level: Level::default(),
            bare: false,
        }
    }
}

impl Settings {
    sparsefield_base::setters! {
        with_rewire => rewire: bool;
        with_hebbian_start => hebbian_start: bool;
        with_epochs => epochs: usize;
        with_seed => seed: u64;
        with_level => level: Level;
        with_bare => bare: bool;
        ?with_rule => rule: Rule;
        ?with_topology => topology: Topology;
        ?with_links => links: usize;
    }

    /// As a model keeps them.
    pub(crate) fn record(&self) -> String {
        serde_json::to_string(&Self { rule: Some(self.rule()), ..self.clone() })
            .expect("settings are plain values")
    }

    /// The rule, with its default applied.
    pub fn rule(&self) -> Rule {
        self.rule.unwrap_or(if self.topology.is_some() { Rule::Paper } else { Rule::Learned })
    }

    /// The size that images must be read at, if the topology or the caller has decided it. In that
    /// case the settings are checked now, before any image is read.
    pub fn size(&self, asked: Option<Size>) -> Result<Option<Size>> {
        let Some(size) = self.topology.as_ref().map(|topology| topology.layout().size()).or(asked) else {
            return Ok(None);
        };
        require(asked.is_none_or(|asked| asked == size), "size", || format!("the topology is {size}"))?;
        self.check(size)?;
        Ok(Some(size))
    }

    pub(crate) fn check(&self, size: Size) -> Result<()> {
        check_links(size.into(), self.links.unwrap_or(1))?;
        require_within("epochs", self.epochs, 0..=10_000)?;
        require(!self.rewire || (self.topology.is_some() && self.rule() == Rule::Paper), "rewire", || {
            "needs a topology to start from, and the paper rule".into()
        })?;
        require(self.hebbian_start || self.rule() != Rule::Hebb, "rule", || {
            "hebb is nothing but the Hebbian start".into()
        })?;
        let Some(topology) = &self.topology else { return Ok(()) };
        require(self.rule() != Rule::Learned, "rule", || {
            "learned wiring takes no topology; rewire one to change only the links that must change".into()
        })?;
        require(topology.layout().size() == size, "topology", || {
            format!("is {}, but the images are {size}", topology.layout().size())
        })?;
        require(self.links.is_none_or(|links| links == topology.links()), "links", || {
            format!("the topology has {} links for each neuron", topology.links())
        })
    }

    /// The wiring for a rule that does not choose its own.
    pub(crate) fn fixed_wiring(&self, size: Size, workers: Workers) -> Result<Topology> {
        let default = Blueprint::default().with_size(size).with_seed(self.seed);
        let links = self.links.unwrap_or(default.links.min(size.pixels() - 1));
        self.topology.clone().map_or_else(|| default.with_links(links).generate_with(workers), Ok)
    }
}
