//! Actions with weapons. None needs state: what takes time is a `wait` in the tree.

use spinney::{Act, Entity, Status, Tasks};

use super::{Deathmatch, me_mut};
use crate::world::Weapon;

pub fn register(tasks: &mut Tasks<Deathmatch>) {
    for (name, weapon) in [("equip_rifle", Weapon::Rifle), ("equip_power_weapon", Weapon::Power)] {
        tasks.action(name, move |cx: &mut Act<Deathmatch>| {
            let arms = &mut me_mut(cx).arms;
            if arms.ammo(weapon) == 0 {
                return Status::Failure;
            }
            arms.held = weapon;
            Status::Success
        });
    }
    tasks.action("fire", fire);
    tasks.action("throw_grenade", |cx: &mut Act<Deathmatch>, place: [f32; 2]| {
        Status::from(cx.world.throw_grenade(*cx.agent, place.into()))
    });
}

fn fire(cx: &mut Act<Deathmatch>, at: Option<Entity>) -> Status {
    let Some(target) = cx.world.find(at) else { return Status::Failure };
    let place = cx.world[target].at;
    let me = me_mut(cx);
    me.controls.look_at = Some(place);
    me.controls.fire_at = Some(target);
    if me.arms.ammo(me.arms.held) > 0 { Status::Running } else { Status::Failure }
}
