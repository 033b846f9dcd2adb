//! What a caller can choose about training.

use sparsefield_base::{Layout, Result, require, require_within};
use sparsefield_core::InstructionSet;
use sparsefield_image::Framing;
use sparsefield_topology::{Topology, check_links};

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
    /// The wiring to keep. Without one, the rules for fixed wiring draw the default [`Blueprint`](sparsefield_topology::Blueprint).
    #[serde(skip)]
    pub topology: Option<Topology>,
    /// Links into each neuron. By default, learned wiring takes as few as recall well, from 7 up.
    pub links: Option<usize>,
    /// The longest that a link may be, in pixels.
    pub max_length: Option<f64>,
    /// The most links that may leave one neuron.
    pub max_fan_out: Option<usize>,
    /// The largest size that a weight may have.
    pub max_weight: Option<usize>,
    /// Replace those links of the topology that keep the images from being recalled.
    pub rewire: bool,
    /// Start corrections from Hebb's weights, and not from zero.
    pub hebbian_start: bool,
    /// Passes of corrections over the images.
    pub epochs: usize,
    /// Seeds every random choice.
    pub seed: u64,
    /// The instruction set to run on.
    #[serde(skip)]
    pub isa: InstructionSet,
    /// Leave the original images out of the model.
    pub bare: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rule: None,
            topology: None,
            links: None,
            max_length: None,
            max_fan_out: None,
            max_weight: None,
            rewire: false,
            hebbian_start: true,
            epochs: 60,
            seed: 0,
            isa: InstructionSet::default(),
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
        with_isa => isa: InstructionSet;
        with_bare => bare: bool;
        ?with_rule => rule: Rule;
        ?with_topology => topology: Topology;
        ?with_links => links: usize;
        ?with_max_length => max_length: f64;
        ?with_max_fan_out => max_fan_out: usize;
        ?with_max_weight => max_weight: usize;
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

    /// What images must be read for, given what the caller has asked and any topology. If that
    /// decides the layout, the settings are checked now, before any image is read.
    pub fn framing(&self, asked: Framing) -> Result<Framing> {
        let own = self.topology.as_ref().map(Topology::layout);
        if let Some(own) = own {
            require(asked.size.is_none_or(|size| size == own.size()), "size", || {
                format!("the topology is {own}")
            })?;
            require(asked.tones.is_none_or(|tones| tones == own.tones()), "tones", || {
                format!("the topology is {own}")
            })?;
        }
        let framing = own.map_or(asked, Framing::from);
        framing.decided()?.map(|layout| self.check(layout)).transpose()?;
        Ok(framing)
    }

    pub(crate) fn check(&self, layout: Layout) -> Result<()> {
        check_links(layout, self.links.unwrap_or(1))?;
        require_within("max_length", self.max_length.unwrap_or(1.0), 1.0..=1e9)?;
        require(self.max_length.is_none() || !layout.is_vector(), "max_length", || {
            "the links of a vector have no length".into()
        })?;
        require_within("max_fan_out", self.max_fan_out.unwrap_or(2), 2..=u32::MAX as usize)?;
        require_within("max_weight", self.max_weight.unwrap_or(1), 1..=127)?;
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
        require(topology.layout() == layout, "topology", || {
            format!("is {}, but the images are {layout}", topology.layout())
        })?;
        require(self.links.is_none_or(|links| links == topology.links()), "links", || {
            format!("the topology has {} links for each neuron", topology.links())
        })
    }

    /// The largest size for a weight, out of `wanted`.
    pub(crate) fn largest_weight(&self, wanted: f32) -> f32 {
        self.max_weight.map_or(wanted, |most| wanted.min(most as f32))
    }

    /// Whether it matters which pixel a link comes from, and not only what that pixel shows.
    pub(crate) fn limits_wiring(&self) -> bool {
        self.max_length.is_some() || self.max_fan_out.is_some() || self.rewire
    }
}
