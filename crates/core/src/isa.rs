//! The instruction sets that the kernels are compiled for.

use std::fmt;
use std::str::FromStr;

use fearless_simd::Simd;
use sparsefield_base::Error;

/// An instruction set that this CPU supports. Every instruction set gives the same results.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet {
    name: &'static str,
    simd: fearless_simd::Level,
}

impl InstructionSet {
    /// The instruction sets that this CPU can run, fastest first. The last is `portable`: what every CPU of
    /// its architecture has, unless that has a name of its own, as NEON does.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64"))]
        let best = fearless_simd::Level::new();
        let sets = [
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx512", best.as_avx512().map(Simd::level)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx2", best.as_avx2().map(Simd::level)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("sse4.2", best.as_sse4_2().map(Simd::level)),
            #[cfg(target_arch = "aarch64")]
            ("neon", best.as_neon().map(Simd::level)),
            #[cfg(not(target_arch = "aarch64"))]
            ("portable", Some(fearless_simd::Level::baseline())),
        ];
        sets.into_iter().filter_map(|(name, simd)| Some(Self { name, simd: simd? }))
    }
}

/// The token that `fearless_simd::dispatch!` takes.
pub fn simd(isa: InstructionSet) -> fearless_simd::Level {
    isa.simd
}

/// Compiles `work` for the instruction set as a function of its own, so that each hot loop gets
/// all the registers.
#[inline(never)]
pub fn apart<S: Simd, T>(simd: S, work: impl FnOnce() -> T) -> T {
    simd.vectorize(work)
}

/// How many cues the sliced kernel holds in a vector. Every width runs on every instruction set, but
/// WebAssembly has only the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    /// 128.
    Narrow,
    /// 256.
    Medium,
    /// 512.
    Wide,
}

impl Width {
    /// On WebAssembly, whose vectors have 128 bits, wider ones would mostly add to the download.
    pub(crate) const WIDEST: Self = if cfg!(target_family = "wasm") { Self::Narrow } else { Self::Wide };

    /// The narrowest that holds so many cues, or else the widest. That is best even where it takes
    /// several registers, because it fills the cache line that each link fetches.
    pub fn holding(cues: usize) -> Self {
        [Self::Narrow, Self::Medium]
            .into_iter()
            .find(|width| cues <= width.lanes())
            .unwrap_or(Self::Wide)
            .min(Self::WIDEST)
    }

    /// The number of cues.
    pub fn lanes(self) -> usize {
        128 << self as usize
    }
}

impl Default for InstructionSet {
    /// The fastest instruction set.
    fn default() -> Self {
        Self::available().next().expect("every CPU has its baseline")
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl FromStr for InstructionSet {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::available().find(|isa| isa.name == name).ok_or_else(|| {
            let names: Vec<_> = Self::available().map(|isa| isa.name).collect();
            Error::parameter("level", format!("this CPU offers {}, not {name:?}", names.join(", ")))
        })
    }
}
