//! Deciding what network some images are read for.

use sparsefield_base::{Layout, Result, Size, Tones, Workers, require};

use crate::Input;
use crate::patterns::Form;

/// What is decided of a network's layout before its images are read. They decide the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Framing {
    /// By default the images' own, if they agree and fit within 128×128, and otherwise 128×128.
    pub size: Option<Size>,
    /// By default two.
    pub tones: Option<Tones>,
    is_vector: bool,
}

impl Framing {
    sparsefield_base::setters! {
        ?with_size => size: Size;
        ?with_tones => tones: Tones;
    }

    /// The layout, if the images have no say in it.
    pub fn decided(self) -> Result<Option<Layout>> {
        self.size.map(|size| self.at(size)).transpose()
    }

    /// The layout for these files, once they are [split](crate::Found::split). Rows with no size to
    /// lay them out in are vectors. Files that cannot be read are left for reading to report.
    pub fn settle(self, files: &[Input], workers: Workers) -> Result<Layout> {
        if let Some(layout) = self.decided()? {
            return Ok(layout);
        }
        let (mut widest, mut agreed_width, mut agreed_height) = (0, None, None);
        for (index, file) in files.iter().enumerate() {
            workers.report("measuring", index, files.len())?;
            let Ok((width, height, form)) = file.measure(self, workers) else { continue };
            if form == Form::Flat {
                require(!self.has_shades(), "size", || {
                    "is needed, to lay rows out in grey or colour".into()
                })?;
                return Layout::vector(width);
            }
            widest = widest.max(width);
            // Art that is drawn on spaces may have lost those at its right edge.
            if form != Form::Open {
                agreed_width.get_or_insert(width);
            }
            let agrees = *agreed_height.get_or_insert(height) == height
                && agreed_width
                    .is_none_or(|agreed| agreed == widest && (form == Form::Open || agreed == width));
            let (most_width, most_height) = (Size::DEFAULT.width(), Size::DEFAULT.height());
            if !agrees
                || width > most_width
                || height > most_height
                || (width, height) == (most_width, most_height)
            {
                return self.at(Size::DEFAULT);
            }
        }
        self.at(agreed_height.map_or(Ok(Size::DEFAULT), |height| Size::new(widest, height))?)
    }

    /// Whether grey or colour is asked for.
    pub(crate) fn has_shades(self) -> bool {
        self.tones.is_some_and(|tones| tones != Tones::Two)
    }

    fn at(self, size: Size) -> Result<Layout> {
        if self.is_vector {
            Layout::vector(size.pixels())
        } else {
            Layout::picture(size, self.tones.unwrap_or_default())
        }
    }
}

impl From<Layout> for Framing {
    fn from(layout: Layout) -> Self {
        Self { size: Some(layout.size()), tones: Some(layout.tones()), is_vector: layout.is_vector() }
    }
}

impl From<Option<Size>> for Framing {
    fn from(size: Option<Size>) -> Self {
        Self::default().with_size(size)
    }
}

impl From<Size> for Framing {
    fn from(size: Size) -> Self {
        Some(size).into()
    }
}
