//! Where in a picture something lies, to tell a local mark from what the picture shows.

/// Tiles along each side of a picture.
const TILES: usize = 16;
/// A mark is local if it touches at most one in this many of the tiles that have known pixels.
const LOCAL: usize = 8;
const LONG_RUN: usize = 4096;

/// A set of tiles.
#[derive(Clone, Copy)]
pub(crate) struct Region([[bool; TILES]; TILES]);

/// The pixels of a picture that may be looked at.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub width: usize,
    pub height: usize,
    /// If there is a mask, the pixels that it leaves.
    pub known: Option<&'a [bool]>,
}

impl View<'_> {
    /// Each unbroken run of known pixels within one row of one tile, after that tile's place.
    fn runs(self) -> impl Iterator<Item = ((usize, usize), std::ops::Range<usize>)> {
        let stretch = move |y: usize, column: usize| {
            let edge = |column: usize| y * self.width + column * self.width / TILES;
            ((column, y * TILES / self.height), edge(column)..edge(column + 1))
        };
        let stretches = (0..self.height).flat_map(move |y| (0..TILES).map(move |column| stretch(y, column)));
        stretches.flat_map(move |(tile, mut rest)| {
            std::iter::from_fn(move || {
                let Some(known) = self.known else {
                    return (!rest.is_empty()).then(|| (tile, std::mem::take(&mut rest)));
                };
                let start = rest.find(|&pixel| known[pixel])?;
                Some((tile, start..rest.find(|&pixel| !known[pixel]).unwrap_or(rest.end)))
            })
        })
    }

    /// The known pixels outside a region, in runs.
    pub fn outside(self, region: Region) -> impl Iterator<Item = std::ops::Range<usize>> {
        // With nothing left out, runs need not end with their tiles, and long ones are faster.
        let pixels = if self.known.is_none() && region.tiles() == 0 { self.width * self.height } else { 0 };
        let long = (0..pixels).step_by(LONG_RUN).map(move |start| start..pixels.min(start + LONG_RUN));
        let short = Self { height: if pixels == 0 { self.height } else { 0 }, ..self }.runs();
        long.chain(short.filter(move |&((x, y), _)| !region.0[y][x]).map(|(_, run)| run))
    }

    /// The tiles with a run of known pixels in which `found` finds something.
    pub fn region(self, found: impl Fn(std::ops::Range<usize>) -> bool) -> Region {
        let mut region = Region::NONE;
        self.runs().for_each(|((x, y), run)| region.0[y][x] = region.0[y][x] || found(run));
        region
    }
}

impl Region {
    pub const NONE: Self = Self([[false; TILES]; TILES]);

    pub fn tiles(self) -> usize {
        self.0.as_flattened().iter().filter(|&&inside| inside).count()
    }

    pub fn is_local(self, view: View) -> bool {
        LOCAL * self.tiles() <= view.region(|_| true).tiles()
    }

    /// With the tiles around it.
    pub fn grown(self) -> Self {
        let around = |place: usize| place.saturating_sub(1)..TILES.min(place + 2);
        let touches = |x, y| self.0[around(y)].iter().any(|row| row[around(x)].contains(&true));
        Self(std::array::from_fn(|y| std::array::from_fn(|x| touches(x, y))))
    }
}
