//! Upright rectangles, the one shape that the map is made of.

use glam::{Vec2, vec2};

#[derive(Clone, Copy)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub fn between(a: Vec2, b: Vec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    pub fn grown(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn corners(self) -> [Vec2; 4] {
        let Self { min, max } = self;
        [min, vec2(max.x, min.y), max, vec2(min.x, max.y)]
    }

    /// A point on the edge is outside.
    pub fn contains(self, point: Vec2) -> bool {
        self.overlaps(Self { min: point, max: point })
    }

    /// Whether the line between two points goes through it.
    pub fn blocks(self, from: Vec2, to: Vec2) -> bool {
        let across = (to - from).perp();
        let (center, half) = (self.min.midpoint(self.max), (self.max - self.min) / 2.0);
        // Only the two axes and the line's normal can separate the two.
        self.overlaps(Self::between(from, to))
            && (center - from).dot(across).abs() <= half.dot(across.abs())
    }

    fn overlaps(self, other: Self) -> bool {
        self.min.x < other.max.x
            && other.min.x < self.max.x
            && self.min.y < other.max.y
            && other.min.y < self.max.y
    }
}
