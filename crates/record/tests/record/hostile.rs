//! No file panics or hangs a reader. Checksums are mended here, so that damage gets past them.

use spinney_record::{Error, Recorder, Recording};

use crate::files::{VERSION_1, VERSION_2};
use crate::model::case::seeds;
use crate::model::dice::Dice;
use crate::{SharedFile, crowd, every_answer, tick};

const HEAD: usize = 16;

fn frames(bytes: &[u8]) -> Vec<Vec<u8>> {
    let (mut frames, mut rest) = (Vec::new(), &bytes[HEAD..]);
    while let Some((length, after)) = rest.split_first_chunk() {
        let (payload, after) = after[4..].split_at(u32::from_le_bytes(*length) as usize);
        frames.push(payload.to_vec());
        rest = after;
    }
    frames
}

/// Of the same version as `like`.
fn file(like: &[u8], frames: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = like[..HEAD].to_vec();
    for payload in frames {
        bytes.extend((payload.len() as u32).to_le_bytes());
        bytes.extend(crc32fast::hash(payload).to_le_bytes());
        bytes.extend(payload);
    }
    bytes
}

fn ask_everything(recording: &Recording) {
    _ = recording.summary(None).map(|summary| summary.to_string());
    for life in recording.lives() {
        let ticks = life
            .aborts()
            .map(|abort| abort.tick)
            .chain([*life.ticks().start(), *life.ticks().end()]);
        for moment in ticks.filter_map(|tick| life.at(tick)) {
            every_answer(&moment).iter().for_each(|answer| {
                let text = answer.to_string();
                assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
            });
        }
    }
    Recording::from_bytes(&recording.to_bytes()).unwrap();
}

#[test]
fn damaged_frames_are_refused_or_explained() {
    [VERSION_1, VERSION_2].into_iter().for_each(damage);
}

#[test]
fn the_name_of_an_enum_cannot_steer_a_terminal() {
    let mut frames = frames(VERSION_2);
    for frame in &mut frames {
        while let Some(at) = frame.windows(5).position(|it| it == b"\x04Mood") {
            frame[at + 2] = 0x1b;
        }
    }
    let recording = Recording::from_bytes(&file(VERSION_2, &frames)).unwrap();
    let life = &recording.lives()[0];
    let answers = life.ticks().filter_map(|tick| life.at(tick)).flat_map(|it| every_answer(&it));
    let text = String::from_iter(answers.map(|answer| answer.to_string()));
    assert!(text.contains("M␛od.") && !text.contains('\x1b'));
}

fn damage(bytes: &[u8]) {
    let (original, mut opened, mut refused) = (frames(bytes), 0, 0);
    for seed in seeds(0..400) {
        let (mut frames, dice) = (original.clone(), &mut Dice::new(seed));
        for _ in 0..=dice.below(3) {
            let (frame, other) = (dice.below(frames.len()), dice.below(frames.len()));
            // Counted from the end, as the start of a long frame is only a tree's text.
            let at = frames[frame].len() - 1 - dice.below(frames[frame].len().min(400));
            match dice.below(12) {
                0 => frames.swap(frame, other),
                1 => frames.push(frames[other].clone()),
                2 => _ = frames[frame].splice(at..at, [0xff; 9]),
                3 => frames[frame][at] = dice.below(256) as u8,
                _ => frames[frame][at] = dice.below(24) as u8,
            }
        }
        match Recording::from_bytes(&file(bytes, &frames)) {
            Ok(recording) => {
                opened += 1;
                ask_everything(&recording);
            }
            Err(error) => {
                refused += 1;
                assert!(matches!(error, Error::Invalid(_)), "{error}");
            }
        }
    }
    assert!(opened > 50 && refused > 50, "{opened} opened and {refused} were refused");
}

#[test]
fn claimed_sizes_take_no_memory() {
    let huge = [0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f];
    // A tree's name, its count of files, and a count of bytes of events.
    for start in [&[0][..], &[0, 0], &[3, 0]] {
        assert!(matches!(
            Recording::from_bytes(&file(VERSION_2, &[[start, &huge].concat()])),
            Err(Error::Invalid(_))
        ));
    }
    let claim = [&VERSION_1[..HEAD], &[0xff; 12]].concat();
    assert!(Recording::from_bytes(&claim).unwrap().damage().is_some());
}

#[test]
fn a_file_over_the_limit_opens_as_far_as_that() {
    // Zeroed pages that are never touched take no memory.
    let mut bytes = vec![0; (1 << 30) + 1];
    let start = [VERSION_1, &(1_u32 << 30).to_le_bytes()].concat();
    bytes[..start.len()].copy_from_slice(&start);
    let recording = Recording::from_bytes(&bytes).unwrap();
    assert_eq!(recording.lives()[0].ticks(), 1..=13);
    assert!(recording.damage().unwrap().starts_with("it passes the limit of 1 GiB at byte"));
}

#[test]
fn a_small_file_of_huge_trees_is_read_only_up_to_the_limit() {
    // A list of 40,000 items, in 32 uses of a tree.
    let mut text = format!(
        "tree t5 {{ sequence {{ t4; t4 }} }}\ntree t0 {{ log([{}]) }}\n",
        "1,".repeat(40_000)
    );
    text.extend(
        (1..5).map(|level| format!("tree t{level} {{ sequence {{ t{0}; t{0} }} }}\n", level - 1)),
    );
    let written = SharedFile::default();
    drop(crowd(&text, 1, &Recorder::to_writer(written.clone()), "t"));
    let recording =
        Recording::from_bytes(&file(VERSION_2, &vec![frames(&written.bytes()).concat(); 50]))
            .unwrap();
    assert_eq!(recording.lives().len(), 4);
    assert!(
        recording
            .damage()
            .unwrap()
            .starts_with("its trees pass the limit of 4000000 nodes and values")
    );
}

#[test]
fn an_answer_is_short_however_wide_or_deep_the_tree() {
    let wide = format!("tree t {{ parallel {{ {} }} }}", "idle; ".repeat(2000));
    let deep = format!("tree t {{ {} idle {} }}", "selector { fail; ".repeat(250), "}".repeat(250));
    for text in [wide, deep] {
        let recorder = Recorder::in_memory(1 << 24);
        let (mut crowd, ids) = crowd(&text, 1, &recorder, "t");
        tick(&mut crowd, 1);
        crowd.restart(ids[0], &mut ()).unwrap();
        tick(&mut crowd, 1);
        let count = recorder.recording().lives()[0].at(2).unwrap().why().statements.len();
        assert!((10..40).contains(&count), "{count}");
    }
}
