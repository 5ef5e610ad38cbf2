//! The match in the browser, through the same live link that any game can open.

mod picture;

use std::thread;
use std::time::Instant;

use spinney_studio::Link;

use crate::{Arena, Error, TICK};

/// Plays one frame at a time, at the speed of real time.
pub struct Live {
    link: Link,
    next_frame: Instant,
}

impl Live {
    /// Gives the link its map.
    pub fn new(mut link: Link, arena: &Arena) -> Self {
        link.backdrop(picture::backdrop());
        link.draw(picture::of(arena));
        link.hint("Click a soldier, then the ground near it to drop a grenade");
        Self { link, next_frame: Instant::now() }
    }

    /// Waits until the next frame is due, and plays it unless the page has the game paused.
    pub fn frame(&mut self, arena: &mut Arena) -> Result<(), Error> {
        thread::sleep(self.next_frame.saturating_duration_since(Instant::now()));
        // A late frame slows the game down, rather than making it rush afterwards.
        self.next_frame = Instant::now().max(self.next_frame + TICK);

        let mut may_run = true;
        for side in &mut arena.sides {
            may_run &= self.link.frame(side.name, &mut side.crowd, &mut arena.world);
        }
        let clicks = self.link.clicks();
        clicks.iter().for_each(|click| arena.world.drop_grenade(click.at));
        let outcome = if may_run { arena.step() } else { Ok(()) };
        if may_run || !clicks.is_empty() {
            self.link.draw(picture::of(arena));
        }
        outcome
    }
}
