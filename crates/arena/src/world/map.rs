//! The part of the world that never changes.

use std::sync::LazyLock;

use glam::{Vec2, vec2};

use super::Supply;
use super::geometry::Rect;
use super::paths::Corners;
use super::soldier::RADIUS;

/// The origin is in the middle.
const HALF_SIZE: Vec2 = vec2(30.0, 20.0);

// These give half of the map. The rest is the same, turned about the middle.
const WALLS: [[f32; 4]; 10] = [
    [3.0, 3.0, 4.0, 9.0],
    [-9.0, 4.0, -3.0, 5.0],
    [9.0, 11.0, 19.0, 12.0],
    [9.0, 11.0, 10.0, 16.0],
    [15.0, -3.0, 16.0, 5.0],
    [21.0, 6.0, 26.0, 7.0],
    [-3.0, 13.0, 4.0, 14.0],
    [-15.0, 9.0, -14.0, 16.0],
    [-24.0, 10.0, -18.0, 11.0],
    [23.0, -5.0, 26.0, -2.0],
];
const BARRIERS: [[f32; 4]; 6] = [
    [8.5, 0.0, 9.1, 3.0],
    [-9.0, 9.0, -6.0, 9.6],
    [19.0, 1.5, 22.0, 2.1],
    [23.0, 13.0, 23.6, 16.0],
    [-23.0, 15.0, -20.0, 15.6],
    [-9.0, 14.0, -8.4, 17.0],
];
const SUPPLIES: [(Supply, Vec2); 5] = [
    (Supply::Health, vec2(12.0, 14.0)),
    (Supply::Health, vec2(-27.0, 17.0)),
    (Supply::Ammo, vec2(27.0, 3.0)),
    (Supply::Ammo, vec2(0.0, 17.0)),
    (Supply::Ammo, vec2(-12.0, 6.0)),
];
/// From the middle of a barrier to the cover point on each side.
const COVER_OFFSET: f32 = 1.0;

pub static MAP: LazyLock<Map> = LazyLock::new(Map::new);

pub struct Map {
    pub floor: Rect,
    /// These stop soldiers, sight, bullets, grenades and blasts.
    pub walls: Vec<Rect>,
    /// These are low, and stop only soldiers.
    pub barriers: Vec<Rect>,
    pub cover: Vec<Cover>,
    pub supplies: Vec<(Supply, Vec2)>,
    pub corners: Corners,
    /// Where a soldier's center can't be: walls and barriers, grown by its radius.
    obstacles: Vec<Rect>,
}

/// A place behind a barrier, with room for one.
pub struct Cover {
    pub at: Vec2,
    /// Toward the barrier.
    facing: Vec2,
}

impl Cover {
    pub fn shields_from(&self, threat: Vec2) -> bool {
        (threat - self.at).normalize_or_zero().dot(self.facing) > 0.5
    }
}

impl Map {
    fn new() -> Self {
        let with_twins = |half: &[[f32; 4]]| {
            let twins = |&[left, bottom, right, top]: &[f32; 4]| {
                [1.0, -1.0]
                    .map(|turn| Rect::between(vec2(left, bottom) * turn, vec2(right, top) * turn))
            };
            Vec::from_iter(half.iter().flat_map(twins))
        };
        let (walls, barriers) = (with_twins(&WALLS), with_twins(&BARRIERS));
        let cover = barriers.iter().flat_map(|&Rect { min, max }| {
            let across = if max.x - min.x < max.y - min.y { Vec2::X } else { Vec2::Y };
            [across, -across]
                .map(|facing| Cover { at: min.midpoint(max) - facing * COVER_OFFSET, facing })
        });
        let supplies = SUPPLIES.iter().flat_map(|&(supply, at)| [(supply, at), (supply, -at)]);
        let mut map = Self {
            floor: Rect::between(-HALF_SIZE, HALF_SIZE),
            cover: cover.collect(),
            supplies: supplies.chain([(Supply::PowerWeapon, Vec2::ZERO)]).collect(),
            corners: Corners::default(),
            obstacles: walls.iter().chain(&barriers).map(|solid| solid.grown(RADIUS)).collect(),
            walls,
            barriers,
        };
        map.corners = Corners::around(&map.obstacles, &map);
        map
    }

    /// Whether a point is on the floor, and in no wall.
    pub fn is_open(&self, at: Vec2) -> bool {
        self.floor.contains(at) && !self.walls.iter().any(|wall| wall.contains(at))
    }

    pub fn can_stand(&self, at: Vec2) -> bool {
        self.floor.grown(-RADIUS).contains(at) && !self.obstacles.iter().any(|it| it.contains(at))
    }

    /// Whether a soldier can go straight from one place to another.
    pub fn can_walk(&self, from: Vec2, to: Vec2) -> bool {
        self.floor.grown(-RADIUS).contains(to)
            && !self.obstacles.iter().any(|obstacle| obstacle.blocks(from, to))
    }

    pub fn has_line_of_sight(&self, from: Vec2, to: Vec2) -> bool {
        !self.walls.iter().any(|wall| wall.blocks(from, to))
    }
}
