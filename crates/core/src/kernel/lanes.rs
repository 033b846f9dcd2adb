//! Vectors of independent one-bit lanes.

use fearless_simd::prelude::*;
use fearless_simd::{u64x2, u64x4, u64x8};

/// A vector of 128, 256 or 512 bits, on any instruction set.
pub(crate) trait Lanes<S: Simd>: SimdInt<S, Element = u64, Array: bytemuck::Pod> {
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

    /// A vector with this bit in every lane.
    #[inline(always)]
    fn splat_bit(simd: S, bit: bool) -> Self {
        Self::splat(simd, u64::from(bit).wrapping_neg())
    }

    /// Adds three bits in each lane, giving the sum and the carry.
    #[inline(always)]
    fn full_add(self, b: Self, c: Self) -> (Self, Self) {
        let (odd, ternary) =
            (b ^ c, self.ternary(Table::Parity, b, c).zip(self.ternary(Table::Majority, b, c)));
        ternary.unwrap_or((self ^ odd, (self & odd) | (b & c)))
    }

    /// Exchanges the bits of two vectors where this one is set.
    #[inline(always)]
    fn swap(self, a: Self, b: Self) -> (Self, Self) {
        let (moved, ternary) =
            ((a ^ b) & self, self.ternary(Table::Choice, b, a).zip(self.ternary(Table::Choice, a, b)));
        ternary.unwrap_or((a ^ moved, b ^ moved))
    }

    /// A function of three bits as one instruction, on an instruction set that has such. The compiler would
    /// find about twice as many.
    fn ternary(self, table: Table, b: Self, c: Self) -> Option<Self>;
}

#[derive(Clone, Copy)]
pub(crate) enum Table {
    Parity,
    Majority,
    /// The second bit if the first is set, and otherwise the third.
    Choice,
}

macro_rules! lanes {
    ($vector:ident, $native:ident, $instruction:ident) => {
        impl<S: Simd> Lanes<S> for $vector<S> {
            #[inline(always)]
            #[allow(unused_variables, reason = "on other architectures")]
            fn ternary(self, table: Table, b: Self, c: Self) -> Option<Self> {
                #[cfg(target_arch = "x86_64")]
                if let Some(avx512) = self.simd.level().as_avx512() {
                    use std::arch::x86_64::{$instruction, $native};
                    fearless_simd::kernel!(
                        #[inline(always)]
                        fn apply(
                            avx512: Avx512,
                            table: Table,
                            a: $native,
                            b: $native,
                            c: $native,
                        ) -> $native {
                            match table {
                                Table::Parity => $instruction::<0b1001_0110>(a, b, c),
                                Table::Majority => $instruction::<0b1110_1000>(a, b, c),
                                Table::Choice => $instruction::<0b1100_1010>(a, b, c),
                            }
                        }
                    );
                    return Some(apply(avx512, table, self.into(), b.into(), c.into()).simd_into(self.simd));
                }
                None
            }
        }
    };
}
lanes!(u64x2, __m128i, _mm_ternarylogic_epi64);
lanes!(u64x4, __m256i, _mm256_ternarylogic_epi64);
lanes!(u64x8, __m512i, _mm512_ternarylogic_epi64);

/// Calls a function that is generic over [`Lanes`], with the vector of a [`Width`](crate::Width).
macro_rules! with_width {
    ($width:expr, $function:ident $arguments:tt) => {
        match $width {
            // This leaves the others out of the build.
            _ if matches!(Width::WIDEST, Width::Narrow) => $function::<_, fearless_simd::u64x2<_>> $arguments,
            Width::Narrow => $function::<_, fearless_simd::u64x2<_>> $arguments,
            Width::Medium => $function::<_, fearless_simd::u64x4<_>> $arguments,
            Width::Wide => $function::<_, fearless_simd::u64x8<_>> $arguments,
        }
    };
}
pub(crate) use with_width;

/// The vector at `index` in an array of them.
#[inline(always)]
pub(crate) fn load<S: Simd, V: Lanes<S>>(simd: S, words: &[u64], index: usize) -> V {
    V::load_array_ref(simd, &bytemuck::cast_slice(words)[index])
}

/// Replaces the vector at `index` in an array of them.
#[inline(always)]
pub(crate) fn store<S: Simd, V: Lanes<S>>(vector: V, words: &mut [u64], index: usize) {
    vector.store_array(&mut bytemuck::cast_slice_mut(words)[index]);
}

/// Asks for the cache line at an address. It is a hint, and on other architectures nothing.
#[inline(always)]
pub(crate) fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: a prefetch reads nothing and cannot fault, and every x86-64 has SSE.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}

/// Exchanges the upper half of each run of `2 * width` bits in `a` with the lower half in `b`: the
/// step from which bit transposes are built.
#[inline(always)]
pub(crate) fn exchange_bits<S: Simd, V: Lanes<S>>(a: V, b: V, width: u32) -> (V, V) {
    let lower = V::splat(a.token(), u64::MAX / ((1 << width) + 1));
    let ternary =
        lower.ternary(Table::Choice, a, b << width).zip(lower.ternary(Table::Choice, a >> width, b));
    let moved = ((a >> width) ^ b) & lower;
    ternary.unwrap_or((a ^ (moved << width), b ^ moved))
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
