//! The match as shapes.

use glam::{Vec2, vec2};
use spinney_studio::{Color, Shape};

use crate::world::{
    BLAST_RADIUS, MAP, MAX_HEALTH, Pickup, RADIUS, Soldier, Supply, TRIGGER_RADIUS, Weapon, World,
    field_of_view,
};
use crate::{Arena, SoldierId};

const FLOOR: Color = Color::rgb(22, 27, 36);
const WALL: Color = Color::rgb(74, 84, 102);
const BARRIER: Color = Color::rgb(112, 94, 66);
const COVER: Color = Color::rgba(160, 138, 100, 110);
const TEXT: Color = Color::rgb(222, 228, 238);
const HEALTH: Color = Color::rgb(86, 211, 128);
const AMMO: Color = Color::rgb(227, 196, 92);
const POWER: Color = Color::rgb(200, 140, 255);
const DANGER: [u8; 3] = [255, 140, 60];
/// Red and blue come first, for the teams.
const UNIFORMS: [[u8; 3]; 8] = [
    [255, 110, 110],
    [96, 170, 255],
    [120, 220, 170],
    [240, 210, 110],
    [220, 150, 240],
    [110, 220, 230],
    [250, 170, 200],
    [190, 220, 120],
];
/// Soldiers are drawn larger than life, to be easy to see and to click.
const BODY: f32 = RADIUS * 1.6;
/// With more soldiers than this, their captions would hide the map.
const MOST_CAPTIONS: usize = 24;

fn tint([red, green, blue]: [u8; 3], alpha: u8) -> Color {
    Color::rgba(red, green, blue, alpha)
}

pub fn backdrop() -> impl Iterator<Item = Shape> {
    let floor = Shape::rect(MAP.floor.min, MAP.floor.max).fill(FLOOR).stroke(WALL);
    let walls = MAP.walls.iter().map(|wall| Shape::rect(wall.min, wall.max).fill(WALL));
    let barriers = MAP.barriers.iter().map(|low| Shape::rect(low.min, low.max).fill(BARRIER));
    let cover = MAP.cover.iter().map(|cover| Shape::circle(cover.at, 0.25).fill(COVER));
    [floor].into_iter().chain(walls).chain(barriers).chain(cover)
}

pub fn of(arena: &Arena) -> Vec<Shape> {
    let world = &arena.world;
    let mut shapes = Vec::from_iter(world.lying_pickups().map(pickup));
    grenades(world, &mut shapes);
    let living = || world.soldiers().filter(|(_, soldier)| soldier.is_alive());
    living().for_each(|(id, _)| senses(world, id, &mut shapes));
    shapes.extend(world.shots.iter().map(|shot| {
        Shape::line(shot.from, shot.to).stroke(if shot.weapon == Weapon::Power {
            POWER
        } else {
            AMMO
        })
    }));
    for side in &arena.sides {
        for (agent, &id) in side.crowd.iter() {
            let (body, color) = (Shape::circle(world[id].at, BODY), uniform(world, id));
            let body = match world[id].is_alive() {
                true => body.fill(tint(color, 255)),
                false => body.stroke(tint(color, 120)).dashed(),
            };
            shapes.push(body.agent(side.name, agent));
        }
    }
    shapes.extend(living().flat_map(|(_, soldier)| gear(soldier)));
    if world.soldiers().count() <= MOST_CAPTIONS {
        shapes.extend(living().filter_map(|(id, soldier)| {
            Some(Shape::text(beside(soldier.at), arena.branch(id)?).fill(TEXT))
        }));
    }
    shapes
}

fn uniform(world: &World, id: SoldierId) -> [u8; 3] {
    UNIFORMS[world[id].team.unwrap_or(id.index()) % UNIFORMS.len()]
}

/// Where a caption goes: below, unless that is off the map.
fn beside(at: Vec2) -> Vec2 {
    at + Vec2::Y * if at.y < MAP.floor.min.y + 3.0 { 2.6 } else { -2.0 }
}

fn pickup(&Pickup { supply, at, .. }: &Pickup) -> Shape {
    let turned = |points: &[Vec2]| {
        let quarters = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        Shape::polygon(quarters.iter().flat_map(|way| points.iter().map(|it| at + way.rotate(*it))))
    };
    match supply {
        Supply::Health => {
            turned(&[vec2(0.7, -0.25), vec2(0.7, 0.25), vec2(0.25, 0.25)]).fill(HEALTH)
        }
        Supply::Ammo => turned(&[vec2(0.4, 0.4)]).fill(AMMO),
        Supply::PowerWeapon => turned(&[vec2(1.0, 0.0), vec2(0.3, 0.3)]).fill(POWER),
    }
}

fn grenades(world: &World, shapes: &mut Vec<Shape>) {
    for grenade in &world.grenades {
        if grenade.has_trigger() {
            shapes
                .push(Shape::circle(grenade.at, TRIGGER_RADIUS).stroke(tint(DANGER, 220)).dashed());
            shapes.push(Shape::circle(grenade.at, BLAST_RADIUS).fill(tint(DANGER, 36)));
        }
        shapes.push(Shape::circle(grenade.at, 0.4).fill(tint(DANGER, 255)));
    }
    let blasts = world.blasts.iter().map(|blast| Shape::circle(blast.at, BLAST_RADIUS));
    shapes.extend(blasts.map(|blast| blast.fill(tint(DANGER, 150))));
}

/// A wedge for the field of view, and a line to the enemy in sight.
fn senses(world: &World, id: SoldierId, shapes: &mut Vec<Shape>) {
    let (soldier, color) = (&world[id], uniform(world, id));
    let ([left, right], ahead) = (field_of_view(soldier), soldier.facing);
    let arc = [left, (left + ahead).normalize(), ahead, (right + ahead).normalize(), right];
    let wedge = arc.map(|way| soldier.at + way * 3.5).into_iter().chain([soldier.at]);
    shapes.push(Shape::polygon(wedge).fill(tint(color, 30)));
    let seen = soldier.senses.enemy().map(|enemy| world[enemy].at);
    if let Some(enemy) = seen.filter(|&enemy| MAP.has_line_of_sight(soldier.at, enemy)) {
        shapes.push(Shape::line(soldier.at, enemy).stroke(tint(color, 190)).dashed());
    }
}

/// The gun, and a bar for health.
fn gear(soldier: &Soldier) -> [Shape; 2] {
    let gun = if soldier.arms.held == Weapon::Power { POWER } else { TEXT };
    let bar = soldier.at + vec2(-1.0, BODY + 0.3);
    let length = 2.0 * soldier.health as f32 / MAX_HEALTH as f32;
    [
        Shape::line(soldier.at, soldier.at + soldier.facing * BODY * 2.0).stroke(gun),
        Shape::rect(bar, bar + vec2(length, 0.3)).fill(HEALTH),
    ]
}
