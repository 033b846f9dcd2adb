//! What the module has around its neurons: rows of registers, and the tree that drives `settled`.

use sparsefield_base::Layout;

/// Each stage of the tree joins this many bits into one register.
pub(crate) const FAN_IN: usize = 16;

/// A row holds one row of the picture from each plane, with the first plane in its lowest bits.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub layout: Layout,
    pub rows: usize,
    pub row_bits: usize,
}

impl Frame {
    pub fn new(layout: Layout) -> Self {
        Self { layout, rows: layout.size().height(), row_bits: layout.size().width() * layout.planes() }
    }

    /// The row of a neuron, and its bit in that row.
    pub fn place(self, neuron: usize) -> (usize, usize) {
        let (size, (x, y)) = (self.layout.size(), self.layout.position(neuron));
        (y as usize, neuron / size.pixels() * size.width() + x as usize)
    }

    /// The neuron at a place.
    pub fn neuron(self, row: usize, bit: usize) -> usize {
        let size = self.layout.size();
        bit / size.width() * size.pixels() + row * size.width() + bit % size.width()
    }

    /// The registers in each stage of the tree. Those of the first each watch a part of one row.
    pub fn stages(self) -> Vec<usize> {
        let first = self.rows * self.row_bits.div_ceil(FAN_IN);
        std::iter::successors(Some(first), |&bits| (bits > 1).then(|| bits.div_ceil(FAN_IN))).collect()
    }

    /// The clocks from a sweep that changes nothing until `settled` shows it.
    pub fn lag(self) -> usize {
        self.stages().len()
    }
}
