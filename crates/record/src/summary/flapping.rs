//! Finding a selector that keeps switching between two children.

/// The fewest switches that count as flapping.
const FEWEST_SWITCHES: u64 = 4;
/// A stay with one child of this many nanoseconds ends a bout.
const SETTLED: u64 = 1_000_000_000;

/// Quick switches in a row between two children.
#[derive(Clone, Copy)]
pub struct Bout {
    /// The child that was left, and the present one.
    pub pair: [usize; 2],
    pub switches: u64,
    pub first_tick: u64,
    pub last_tick: u64,
}

/// One selector's choices.
#[derive(Default)]
pub struct Choices {
    /// The latest choice, and the time at which it was first made.
    current: Option<(usize, u64)>,
    bout: Option<Bout>,
}

impl Choices {
    /// Notes a choice. Gives the bout of flapping that it ends, if any.
    pub fn choose(&mut self, child: usize, tick: u64, time: u64) -> Option<Bout> {
        let (left, since) = *self.current.get_or_insert((child, time));
        if left == child {
            return None;
        }
        self.current = Some((child, time));
        let next = Bout { pair: [left, child], switches: 1, first_tick: tick, last_tick: tick };
        match &mut self.bout {
            Some(bout) if bout.pair[0] == child && time.saturating_sub(since) < SETTLED => {
                *bout = Bout { switches: bout.switches + 1, first_tick: bout.first_tick, ..next };
                None
            }
            bout => bout.replace(next).filter(Bout::is_flapping),
        }
    }

    pub fn finish(self) -> Option<Bout> {
        self.bout.filter(Bout::is_flapping)
    }
}

impl Bout {
    fn is_flapping(&self) -> bool {
        self.switches >= FEWEST_SWITCHES
    }
}
