//! The map's past, for the timeline.

use std::collections::VecDeque;

use super::Picture;

/// In [`Picture::weight`]: some 30 MB.
const BUDGET: usize = 400_000;

/// Pictures by tick. Once it is full the older ones are thinned out, so the map still reaches as
/// far back as the timeline, in longer steps.
#[derive(Default)]
pub struct Album {
    pictures: VecDeque<(u64, Picture)>,
    weight: usize,
    /// Sweeps the older half, dropping every second picture.
    next_to_drop: usize,
}

impl Album {
    /// Ticks must not go back. A second picture of one tick replaces the first.
    pub fn add(&mut self, tick: u64, picture: Picture) {
        if let Some((_, old)) = self.pictures.pop_back_if(|(last, _)| *last == tick) {
            self.weight -= old.weight();
        }
        self.weight += picture.weight();
        self.pictures.push_back((tick, picture));
        while self.weight > BUDGET && self.pictures.len() > 2 {
            self.next_to_drop = self.next_to_drop % (self.pictures.len() / 2) + 1;
            self.weight -=
                self.pictures.remove(self.next_to_drop).map_or(0, |(_, old)| old.weight());
        }
    }

    /// The last picture at or before a tick, or else the first.
    pub fn at(&self, tick: u64) -> Option<&Picture> {
        let after = self.pictures.partition_point(|(taken, _)| *taken <= tick);
        self.pictures.get(after.saturating_sub(1)).map(|(_, picture)| picture)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Shape;

    #[test]
    fn a_full_album_keeps_its_start_and_every_recent_tick() {
        let picture = Picture::of((0..999).map(|_| Shape::circle([0.0, 0.0], 1.0)));
        let mut album = Album::default();
        (0..2000).for_each(|tick| album.add(tick, picture.clone()));
        let ticks: Vec<_> = album.pictures.iter().map(|(tick, _)| *tick).collect();
        assert_eq!((ticks.len(), ticks[0]), (400, 0));
        assert_eq!(ticks[250..], Vec::from_iter(1850..2000));
    }
}
