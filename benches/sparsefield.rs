//! Topology generation, training, opening and recall, on the seven photos.

use criterion::{BenchmarkId, Criterion, Throughput};
use sparsefield_base::{Bitmap, Pose, Stack, Workers};
use sparsefield_core::{Alignment, InstructionSet, Model, Network, Options, Update};
use sparsefield_image::{Damage, ImageSet, find};
use sparsefield_topology::Blueprint;
use sparsefield_trainer::{Rule, Settings, train};

const LINKS: [usize; 3] = [7, 16, 40];

fn main() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../images");
    let photos = ImageSet::read(&find(&[folder.into()]).unwrap(), None, Workers::SERIAL).unwrap();
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    topology(&mut criterion);
    training(&mut criterion, &photos);
    recall(&mut criterion, &photos);
    criterion.final_summary();
}

fn trained(photos: &ImageSet, rule: Rule, links: usize) -> Model {
    let settings = Settings::default().with_rule(rule).with_links(links);
    train(&photos.names, &photos.images, &settings, Workers::default()).unwrap().model
}

fn topology(criterion: &mut Criterion) {
    for links in LINKS {
        let blueprint = Blueprint::default().with_links(links);
        criterion.bench_function(&format!("topology/{links}"), |bench| {
            bench.iter(|| blueprint.generate().unwrap())
        });
    }
}

fn training(criterion: &mut Criterion, photos: &ImageSet) {
    for (rule, links) in
        [Rule::Learned, Rule::Paper].into_iter().flat_map(|rule| LINKS.map(|links| (rule, links)))
    {
        criterion.bench_function(&format!("train/{rule}/{links}"), |bench| {
            bench.iter(|| trained(photos, rule, links))
        });
    }
}

fn recall(criterion: &mut Criterion, photos: &ImageSet) {
    let size = photos.images.size();
    let cues = |count: usize, damage: Damage| {
        let clean = Stack::collect(size, (0..count).map(|cue| photos.images.get(cue % photos.images.len())));
        damage.apply_all(&clean, 0, Workers::default()).unwrap()
    };
    let noise = Damage::default().with_flip(0.2);
    let moved = noise.with_flip(0.1).with_pose(Pose { dx: 7, dy: -4, degrees: 11.0 });
    let top_half = Bitmap::from_fn(size, |_, y| 2 * y < size.height());
    for links in LINKS {
        let (learned, paper) = (trained(photos, Rule::Learned, links), trained(photos, Rule::Paper, links));
        let bytes = learned.to_bytes();
        learned.prepare(Workers::default()).unwrap();
        criterion.bench_function(&format!("open/{links}"), |bench| {
            bench.iter(|| Model::from_bytes(&bytes).unwrap())
        });
        let mut group = criterion.benchmark_group(format!("recall/{links}"));
        let mut time = |name: &str, model: &Model, cues: Stack, options: Options| {
            group.throughput(Throughput::Elements(cues.len() as u64));
            group.bench_function(BenchmarkId::new(name, cues.len()), |bench| {
                bench.iter(|| model.recall(&cues, &options, Workers::SERIAL).unwrap())
            });
        };
        for batch in [1, 64, 8192] {
            time("sync", &learned, cues(batch, noise), Options::default());
        }
        for isa in InstructionSet::available().skip(1) {
            time(&isa.to_string(), &learned, cues(8192, noise), Options::default().with_isa(isa));
        }
        time("async", &learned, cues(8192, noise), Options::default().with_update(Update::Async));
        time("paper", &paper, cues(1024, noise), Options::default());
        time("mask", &learned, cues(1024, noise), Options::default().with_mask(Stack::from(&top_half)));
        time("align", &learned, cues(1, moved), Options::default().with_align(Alignment::default()));
    }
}
