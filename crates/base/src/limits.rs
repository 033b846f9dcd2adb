//! The largest inputs that sparsefield accepts. Anything larger is refused before work starts.

/// Neurons in a network: 2048×2048 in two tones.
pub const NEURONS: usize = 1 << 22;
/// Links into one neuron.
pub const LINKS: usize = 1024;
/// Links in a whole network.
pub const TOTAL_LINKS: usize = 1 << 27;
/// Images in one memory.
pub const IMAGES: usize = 10_000;
/// Bits in all the images of one memory.
pub const STORED_BITS: usize = 1 << 31;
/// Bytes in the name of a stored image.
pub const NAME_BYTES: usize = 1024;
/// Pixels in an image file, before it is scaled.
pub const FILE_PIXELS: u64 = 150_000_000;
/// Pixels along one side of an image file.
pub const FILE_SIDE: u32 = 1 << 22;
/// Bytes in an image file, and in its decoded samples.
pub const FILE_BYTES: u64 = 1 << 30;
/// Sweeps in one recall.
pub const SWEEPS: u32 = 1_000_000;
/// Bits in all the states of one trace.
pub const TRACED_BITS: usize = 1 << 29;
/// Worker threads.
pub const THREADS: usize = 1024;

/// The most images that a memory of this many neurons may hold.
pub fn most_images(neurons: usize) -> usize {
    IMAGES.min(STORED_BITS / neurons)
}
