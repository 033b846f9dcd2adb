//! The ways in which a dense network stores its images.

use sparsefield_base::limits;

/// The rules with real weights take time in the square or the cube of the number of images.
const REAL_IMAGES: usize = 2048;
/// They also keep a float for each stored bit: a gigabyte in all.
const REAL_BITS: usize = 1 << 27;

/// The rule of a [`Dense`](crate::Dense) network. Below, the rows of X are the M images, of N
/// neurons each. No neuron has a weight on itself.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum DenseRule {
    /// The weights are `XᵀX`.
    #[default]
    Hebb,
    /// The weights are `X⁺X`, the projection on the span of the images.
    PseudoInverse,
    /// Each image ξ in turn adds `(ξᵢξⱼ − ξᵢhⱼᵢ − hᵢⱼξⱼ) / N` to `wᵢⱼ`, where `hᵢⱼ` is the field of
    /// `i` in that image, without the part from `j`.
    Storkey,
    /// There are no weights between neurons. The fields of a state `s` are `Xᵀ softmax(β X s)`.
    Modern,
}

impl DenseRule {
    /// The most images that it takes, with this many neurons.
    pub fn most_images(self, neurons: usize) -> usize {
        let real = REAL_IMAGES.min(REAL_BITS / neurons);
        match self {
            Self::Hebb | Self::Modern => limits::most_images(neurons),
            Self::PseudoInverse => real,
            // Rounding errors grow as exp(2M / N). The rule's capacity is far below this.
            Self::Storkey => real.min(neurons),
        }
    }
}
