//! Bitmaps, poses, random streams, saving and workers.

use std::ops::ControlFlow;
use std::sync::{Barrier, mpsc};
use std::time::Duration;
use std::{fs, io, thread};

use sparsefield_base::{
    Bitmap, Error, Layout, Pose, Purpose, Random, Size, Tones, Workers, check_destination, listed, printable,
    save,
};

fn noise(width: usize, height: usize) -> Bitmap {
    Bitmap::random(Size::new(width, height).unwrap(), 0.5, &mut Random::new(1, Purpose::Pattern, 0))
}

#[test]
fn every_view_of_a_bitmap_agrees() {
    for image in [noise(1, 1), noise(13, 11), noise(64, 2), noise(67, 3)] {
        let pixels: Vec<_> =
            (0..image.size().pixels()).map(|pixel| image.bytes()[pixel / 8] << (pixel % 8) >= 128).collect();
        assert_eq!(Bitmap::from_bools(image.size(), &pixels), image);
        assert_eq!(Bitmap::from_pixels(image.size(), image.spins().iter().map(|&spin| spin == 1)), image);
        assert!(image.dark_pixels().eq((0..pixels.len()).filter(|&pixel| pixels[pixel])));
        assert_eq!(image.count_dark() + image.negative().count_dark(), pixels.len());
    }
}

#[test]
fn the_quick_shift_equals_the_general_pose() {
    let layout = Layout::picture(Size::new(21, 13).unwrap(), Tones::Grey(3)).unwrap();
    let image = Bitmap::random(layout, 0.5, &mut Random::new(1, Purpose::Pattern, 0));
    for (dx, dy) in (-23..=23).flat_map(|dx| (-14..=14).map(move |dy| (dx, dy))) {
        assert_eq!(
            image.shifted(dx as isize, dy as isize),
            Pose { dx, dy, degrees: 0.0 }.apply(&image),
            "{dx},{dy}"
        );
    }
}

#[test]
fn poses_turn_anticlockwise_and_can_be_undone() {
    for side in [8, 9] {
        let size = Size::new(side, side).unwrap();
        let top_right = Bitmap::from_fn(size, |x, y| (x, y) == (side - 1, 0));
        let pose = Pose { dx: 2, dy: 1, degrees: 90.0 };
        assert_eq!(pose.apply(&top_right), Bitmap::from_fn(size, |x, y| (x, y) == (2, 1)));
        assert_eq!(pose.undo(&pose.apply(&top_right)), top_right);
    }
}

#[test]
fn coins_have_the_probability_asked_for() {
    let size = Size::new(1000, 1000).unwrap();
    for probability in [0.0, 0.001, 0.2, 0.5, 0.9, 1.0] {
        let dark =
            Bitmap::random(size, probability, &mut Random::new(2, Purpose::Damage, 0)).count_dark() as f64;
        let deviation = (1e6 * probability * (1.0 - probability)).sqrt();
        assert!((dark - 1e6 * probability).abs() <= 4.0 * deviation, "{probability}: {dark}");
    }
}

#[test]
fn sizes_are_parsed_and_limited() {
    assert_eq!("64x32".parse::<Size>().unwrap(), Size::new(64, 32).unwrap());
    assert_eq!("128".parse::<Size>().unwrap(), Size::DEFAULT);
    for bad in ["0x5", "2049x2048", "x", "-1x4", "18446744073709551615x2"] {
        assert!(bad.parse::<Size>().is_err(), "{bad}");
    }
}

#[test]
fn a_layout_counts_its_neurons() {
    let picture = |tones| Layout::picture(Size::DEFAULT, tones);
    let layouts =
        [Layout::vector(10), picture(Tones::Two), picture(Tones::Grey(4)), picture(Tones::Colour(8))];
    let described = layouts.map(Result::unwrap).map(|layout| format!("{layout}: {}", layout.neurons()));
    assert_eq!(
        described,
        ["10 values: 10", "128x128: 16384", "128x128 4-bit grey: 65536", "128x128 colour: 393216"]
    );
    assert!(
        picture(Tones::Grey(9)).is_err()
            && Layout::picture(Size::new(512, 512).unwrap(), Tones::Colour(8)).is_err()
    );
}

#[test]
fn a_failed_save_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    save(&path, |file| file.write_all(b"old")).unwrap();
    let failure = save(&path, |file| {
        file.write_all(&[0; 100_000])?;
        assert_eq!(fs::read(&path)?, b"old", "as a kill would leave it");
        Err(io::ErrorKind::StorageFull.into())
    });
    assert!(matches!(failure, Err(Error::Io { .. })));
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn bad_destinations_are_found_without_writing() {
    let folder = tempfile::tempdir().unwrap();
    assert!(check_destination(folder.path()).is_err());
    assert!(check_destination(&folder.path().join("missing/model")).is_err());
    check_destination(&folder.path().join("model")).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn workers_keep_the_order_and_stop_when_asked() {
    let workers = Workers::new(Some(3)).unwrap();
    assert_eq!(workers.map("", 0..500, Ok).unwrap(), (0..500).collect::<Vec<_>>());
    let watcher = |progress: sparsefield_base::Progress| {
        if progress.done < 10 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    assert!(matches!(workers.watched_by(&watcher).map("", 0..500, Ok), Err(Error::Interrupted)));
}

#[test]
fn control_characters_are_spelled_out() {
    assert_eq!(printable("猫 \x1b[2J\n\u{202e}"), "猫 \\u{1b}[2J\\n\\u{202e}");
}

#[test]
#[cfg(unix)]
fn saving_goes_through_links_even_if_they_dangle() {
    let folder = tempfile::tempdir().unwrap();
    let (link, target) = (folder.path().join("link"), folder.path().join("target"));
    std::os::unix::fs::symlink("target", &link).unwrap();
    for content in [b"first", b"again"] {
        save(&link, |file| file.write_all(content)).unwrap();
        assert!(link.is_symlink() && fs::read(&target).unwrap() == content);
    }
}

#[test]
fn a_job_never_waits_for_another_threads_job() {
    let (workers, all_busy, released) = (Workers::new(Some(2)).unwrap(), Barrier::new(3), Barrier::new(3));
    let (ended, has_ended) = mpsc::channel();
    thread::scope(|scope| {
        scope.spawn(|| workers.map("", 0..2, |_| Ok([all_busy.wait(), released.wait()])));
        all_busy.wait();
        scope.spawn(|| ended.send(workers.map("", 0..2, Ok).unwrap()));
        let result = has_ended.recv_timeout(Duration::from_secs(30));
        released.wait();
        assert_eq!(result, Ok(vec![0, 1]));
    });
}

#[test]
fn long_lists_are_cut_short_and_counted() {
    let names: Vec<_> = (0..2000).map(|number| number.to_string()).collect();
    assert_eq!([listed(&names[..2]), listed(&names)], ["0, 1", "0, 1, 2, 3, 4, 5, 6, 7 and 1992 more"]);
}
