use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use sparsefield_base::{Bitmap, Error, Pose, Stack, Workers};
use sparsefield_core::{Alignment, Model, Network, Options};
use sparsefield_image::{Damage, Format, Panel, Side, write_sheet};
use sparsefield_lab::align_columns;
use sparsefield_trainer::{Settings, train};

use crate::program::content::Content;
use crate::program::outputs::Guard;
use crate::program::photos::{colour_photos, photos};
use crate::program::screen::{Screen, shown};

/// Store built-in photos, in colour and in two tones, damage them, and draw what comes back
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sparsefield demo -o demo")]
pub struct Demo {
    /// Folder for the sheet and the model
    #[arg(short, long, value_name = "DIR", default_value = "sparsefield-demo")]
    output: PathBuf,
    #[command(flatten)]
    guard: Guard,
}

/// A caption, the photo's index, the damage, and whether the lower half is hidden.
type Case = (&'static str, usize, Damage, bool);

fn colour_cases() -> [Case; 3] {
    let none = Damage::default();
    [
        ("noise 0.5", 0, none.with_noise(0.5), false),
        ("salt and pepper", 4, none.with_salt_pepper(0.3), false),
        ("masked + noise", 2, none.with_noise(0.1), true),
    ]
}

fn cases() -> [Case; 12] {
    let (none, pose) = (Damage::default(), |dx, dy, degrees| Pose { dx, dy, degrees });
    [
        ("40% flips", 5, none.with_flip(0.4), false),
        ("50% cluster", 4, none.with_cluster(0.5), false),
        ("cluster + flips", 6, none.with_flip(0.2).with_cluster(0.3), false),
        ("half the ink", 0, none.with_lose_ink(0.5), false),
        ("half inked", 2, none.with_add_ink(0.5), false),
        ("painted white", 5, none.with_paint_white(0.5).with_side(Side::Right), false),
        ("painted black", 3, none.with_paint_black(0.5).with_side(Side::Bottom), false),
        ("masked + flips", 1, none.with_flip(0.1), true),
        ("shift 11, -9", 2, none.with_pose(pose(11, -9, 0.0)), false),
        ("rotate 18", 3, none.with_pose(pose(0, 0, 18.0)), false),
        ("moved + flips", 0, none.with_flip(0.1).with_pose(pose(-10, 7, -15.0)), false),
        ("80% flips", 1, none.with_flip(0.8), false),
    ]
}

impl Demo {
    pub fn run(self, screen: &Screen, workers: Workers) -> Result<()> {
        std::fs::create_dir_all(&self.output).map_err(Error::io(&self.output))?;
        let (sheet, model_file) = (self.output.join("sheet.png"), self.output.join("photos.sfm"));
        let set = photos()?;
        // The user did not name this file, so only the demo's own model may be in its place.
        let is_own = Model::open(&model_file).is_ok_and(|model| model.catalog().names() == set.names);
        let outputs = [
            (&*sheet, Content::Image(Format::Png)),
            (&model_file, if is_own { Content::Model } else { Content::ResultOf("demo") }),
        ];
        self.guard.check(&outputs, [], screen, workers)?;
        let model = train(&set.names, &set.images, &Settings::default(), workers)?.model;
        let colour_set = colour_photos()?;
        let colour_model = train(&colour_set.names, &colour_set.images, &Settings::default(), workers)?.model;

        let (mut panels, mut rows, mut results) = (Vec::new(), Vec::new(), Vec::new());
        let in_colour = colour_cases().into_iter().enumerate().map(|case| (&colour_set, &colour_model, case));
        let in_two_tones = cases().into_iter().enumerate().map(|case| (&set, &model, case));
        for (set, model, (index, (caption, photo, damage, masked))) in in_colour.chain(in_two_tones) {
            let (name, original) = (&set.names[photo], set.images.get(photo));
            let known = masked.then(|| {
                Bitmap::from_fn(original.size(), |_, y| 2 * y < original.size().height())
                    .spread(original.layout())
            });
            let cue = damage.apply(&original, 0, index)?;
            let align = (damage.pose != Pose::default()).then(Alignment::default);
            let options = Options::default().with_mask(known.as_ref().map(Stack::from)).with_align(align);
            let recalled = model.recall(&Stack::from(&cue), &options, workers)?;
            let (result, outcome) = (recalled.images.get(0), recalled.outcomes[0]);
            let (found, wrong) =
                (model.catalog().describe(outcome.matched), result.differing_pixels(&original));
            results.push(json!({ "image": name, "tones": original.layout().tones().name(), "damage": caption, "result": found, "wrong_pixels": wrong, "sweeps": outcome.sweeps }));
            rows.push([name.clone(), caption.into(), found.clone(), outcome.sweeps.to_string()]);
            let verdict = if wrong == 0 { "recalled exactly".into() } else { found.replace(" of ", ": ") };
            panels.extend([
                Panel::new(name, original),
                Panel { known, ..Panel::new(caption, cue) },
                Panel::new(verdict, result),
            ]);
        }
        write_sheet(&sheet, &panels, 9)?;
        model.save(&model_file)?;

        let (links, bytes) = (model.topology().links(), model.file_bytes());
        let text = format!(
            "Stored {} photos with {links} links per neuron, in {} kB, and {} in colour with {}.\n\n{}\n\nSheet: {}\nModel: {}",
            set.names.len(),
            bytes / 1000,
            colour_set.names.len(),
            colour_model.topology().links(),
            align_columns(["photo", "damage", "recalled", "sweeps"], rows.into_iter(), 3),
            shown(&sheet),
            shown(&model_file),
        );
        screen.report(&json!({ "links": links, "bytes": bytes, "results": results, "sheet": sheet.to_string_lossy(), "model": model_file.to_string_lossy() }), &text)
    }
}
