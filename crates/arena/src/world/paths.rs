//! Path finding: A* over the corners of the obstacles, where every shortest path turns.

use glam::Vec2;
use pathfinding::prelude::astar;

use super::geometry::Rect;
use super::map::Map;

/// Paths keep this far from a corner, so that a jostled soldier still gets around it.
const CLEARANCE: f32 = 0.3;

/// The corners, and which can be walked to from each.
#[derive(Default)]
pub struct Corners {
    pub points: Vec<Vec2>,
    neighbors: Vec<Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stop {
    Start,
    Corner(usize),
    Goal,
}

impl Corners {
    pub fn around(obstacles: &[Rect], map: &Map) -> Self {
        let points = obstacles.iter().flat_map(|obstacle| obstacle.grown(CLEARANCE).corners());
        let points = Vec::from_iter(points.filter(|&point| map.can_stand(point)));
        let neighbors = points.iter().map(|&from| reachable(&points, from, map)).collect();
        Self { points, neighbors }
    }
}

fn reachable(points: &[Vec2], from: Vec2, map: &Map) -> Vec<usize> {
    (0..points.len()).filter(|&index| map.can_walk(from, points[index])).collect()
}

impl Map {
    /// The waypoints of the shortest path, last first. If nobody can stand at `to`, it leads to the
    /// nearest corner.
    pub fn path(&self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let Corners { points, neighbors } = &self.corners;
        let to = match self.can_stand(to) {
            true => to,
            false if to.is_finite() => nearest(to, points.iter().copied(), |&at| at)?,
            false => return None,
        };
        if self.can_walk(from, to) {
            return Some(vec![to]);
        }

        let place = |stop| match stop {
            Stop::Start => from,
            Stop::Corner(index) => points[index],
            Stop::Goal => to,
        };
        let centimeters = |a, b| (place(a).distance(place(b)) * 100.0) as u32;
        let first = reachable(points, from, self);
        let onward = |&stop: &Stop| {
            let corners = if let Stop::Corner(index) = stop { &neighbors[index] } else { &first };
            let goal = self.can_walk(place(stop), to).then_some(Stop::Goal);
            let next = corners.iter().map(|&index| Stop::Corner(index)).chain(goal);
            next.map(move |next| (next, centimeters(stop, next)))
        };
        let estimate = |&stop: &Stop| centimeters(stop, Stop::Goal);
        let (stops, _) = astar(&Stop::Start, onward, estimate, |&stop| stop == Stop::Goal)?;
        Some(stops[1..].iter().rev().map(|&stop| place(stop)).collect())
    }
}

/// The item whose place is nearest, as the crow flies.
pub fn nearest<T>(
    to: Vec2,
    items: impl Iterator<Item = T>,
    place: impl Fn(&T) -> Vec2,
) -> Option<T> {
    items.min_by(|a, b| place(a).distance_squared(to).total_cmp(&place(b).distance_squared(to)))
}
