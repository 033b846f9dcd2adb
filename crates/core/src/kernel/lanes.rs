//! Vectors of independent one-bit lanes.

use fearless_simd::prelude::*;
use fearless_simd::{u64x2, u64x4, u64x8};

/// A vector of 128, 256 or 512 bits, on any instruction level.
pub(crate) trait Lanes<S: Simd>: SimdInt<S, Element = u64> {
    /// Whether any bit is set.
    #[inline(always)]
    fn any(self) -> bool {
        self.simd_eq(0).any_false()
    }

    /// A vector with this byte in every place.
    #[inline(always)]
    fn filled(simd: S, byte: u8) -> Self {
        Self::from_bytes(Self::ByteVector::splat(simd, byte))
    }

    /// Adds three bits in each lane, giving the sum and the carry.
    #[inline(always)]
    fn full_add(self, b: Self, c: Self) -> (Self, Self) {
        gate_full_add(self, b, c)
    }
}

#[inline(always)]
fn gate_full_add<S: Simd, V: Lanes<S>>(a: V, b: V, c: V) -> (V, V) {
    let odd = b ^ c;
    (a ^ odd, (a & odd) | (b & c))
}

impl<S: Simd> Lanes<S> for u64x2<S> {}

impl<S: Simd> Lanes<S> for u64x4<S> {}

impl<S: Simd> Lanes<S> for u64x8<S> {
    #[inline(always)]
    fn any(self) -> bool {
        let (low, high) = self.split();
        (low | high).any()
    }

    #[inline(always)]
    fn full_add(self, b: Self, c: Self) -> (Self, Self) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = self.simd.level().as_avx512() {
            let (sum, carry) = ternary_full_add(avx512, self.into(), b.into(), c.into());
            return (sum.simd_into(self.simd), carry.simd_into(self.simd));
        }
        gate_full_add(self, b, c)
    }
}

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{__m512i, _mm512_ternarylogic_epi64};

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    /// Two instructions where the compiler finds four: the truth tables of parity and majority.
    #[inline(always)]
    fn ternary_full_add(avx512: Avx512, a: __m512i, b: __m512i, c: __m512i) -> (__m512i, __m512i) {
        (_mm512_ternarylogic_epi64::<0b1001_0110>(a, b, c), _mm512_ternarylogic_epi64::<0b1110_1000>(a, b, c))
    }
);

/// The vector at `index` in an array of them.
#[inline(always)]
pub(crate) fn load<S: Simd, V: Lanes<S>>(simd: S, words: &[u64], index: usize) -> V {
    V::from_slice(simd, &words[index * V::LEN..][..V::LEN])
}

/// Replaces the vector at `index` in an array of them.
#[inline(always)]
pub(crate) fn store<S: Simd, V: Lanes<S>>(vector: V, words: &mut [u64], index: usize) {
    vector.store_slice(&mut words[index * V::LEN..][..V::LEN]);
}

/// Exchanges the upper half of each run of `2 * width` bits in `a` with the lower half in `b`: the
/// step from which bit transposes are built.
#[inline(always)]
pub(crate) fn exchange_bits<S: Simd, V: Lanes<S>>(a: V, b: V, width: u32) -> (V, V) {
    let moved = ((a >> width) ^ b) & (u64::MAX / ((1 << width) + 1));
    (a ^ (moved << width), b ^ moved)
}

/// 512 bits on a cache line of their own.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Line(pub [u64; 8]);

impl Line {
    pub const BITS: usize = 512;

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u64x8<S> {
        u64x8::load_array_ref(simd, &self.0)
    }

    /// Sets a bit of this line if `value` is true.
    #[inline]
    pub fn mark(&mut self, bit: usize, value: bool) {
        self.0[bit % Self::BITS / 64] |= u64::from(value) << (bit % 64);
    }
}

/// Repeats `$body` with the constant `$name` set to each value. The kernels rely on loops being
/// unrolled so that their vectors stay in registers, and the compiler does not promise that.
macro_rules! unroll {
    ($name:ident in [$($value:literal),+] => $body:expr) => {
        $({
            const $name: usize = $value;
            $body;
        })+
    };
}
pub(crate) use unroll;

/// Compiles `work` for the instruction level as a function of its own, so that each hot loop gets
/// all the registers.
#[inline(never)]
pub(crate) fn apart<S: Simd, T>(simd: S, work: impl FnOnce() -> T) -> T {
    simd.vectorize(work)
}
