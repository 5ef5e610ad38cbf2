//! Registering tasks, and linking trees to them.

use std::ffi::{c_char, c_void};
use std::sync::{Arc, Mutex};

use spinney::batch::TaskKind;
use spinney::{Program, Tasks};

use crate::agents::spinney_agent;
use crate::batch::{LookTask, Stateless};
use crate::crowd::C;
use crate::declaration::{enumeration, variable};
use crate::enums::Enums;
use crate::error::{c_string, entry, spinney_result};
use crate::pointer::{Out, borrow, claim, create, destroy, is_claimed_else, null, text};
use crate::state::Stateful;
use crate::task::{Registered, User, spinney_release_fn, spinney_task};
use crate::tree::spinney_tree;
use crate::variables::spinney_var;

/// A game's tasks, and its keys to variables.
pub struct spinney_tasks(Mutex<(Tasks<C>, Enums)>);

/// A tree that is linked to tasks. It never changes, so any crowds and threads may share it.
pub struct spinney_program(pub Program<C>, pub Enums);

/// Is given the values of a `log` node, as one line.
pub type spinney_log_fn = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        world: *mut c_void,
        agent: spinney_agent,
        data: *mut c_void,
        line: *const c_char,
    ),
>;

/// Makes an empty set of tasks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_tasks_new(out: *mut *mut spinney_tasks) -> spinney_result {
    // SAFETY: the contract.
    unsafe { create(out, || Ok(spinney_tasks(Mutex::default()))) }
}

/// Frees tasks. What was linked to them goes on working.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_tasks_free(tasks: *mut spinney_tasks) -> spinney_result {
    // SAFETY: the contract.
    unsafe {
        destroy(tasks, |tasks| is_claimed_else(&tasks.0, |tasks| *tasks = Default::default()))
    }
}

/// Declares one of the game's enums, in the order of its own constants: `enum Alert { calm, combat }`.
/// Do so before the tasks and keys that name it. Values go by name, so a tree may have another order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_tasks_enum(
    tasks: *mut spinney_tasks,
    declaration: *const c_char,
) -> spinney_result {
    entry(|| {
        // SAFETY: the contract.
        let (tasks, line) = unsafe { (borrow(tasks, "tasks")?, text(declaration, "declaration")?) };
        claim(&tasks.0, "set of tasks")?.1.add(enumeration(line)?)
    })
}

/// Copies a task in, replacing any of its name. On an error, its `release` is not called.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_tasks_add(
    tasks: *mut spinney_tasks,
    task: *const spinney_task,
) -> spinney_result {
    entry(|| {
        // SAFETY: the contract.
        let (tasks, enums) = &mut *claim(&unsafe { borrow(tasks, "tasks") }?.0, "set of tasks")?;
        // SAFETY: the contract.
        let task = unsafe { Registered::new(task, enums) }?;
        let name = task.signature.name.clone();
        match task.signature.kind {
            TaskKind::Condition => tasks.batch_condition(&name, LookTask(task)),
            TaskKind::Query => tasks.batch_query(&name, LookTask(task)),
            _ if task.task.has_state() => tasks.batch_action(&name, Stateful(Arc::new(task))),
            _ => tasks.batch_action(&name, Stateless(task)),
        };
        Ok(())
    })
}

/// Makes a key to any file-level variable or setting, from a line like `var health: float`. From now
/// on a tree that has that variable links only if it has this type. The key works in all that is
/// linked afterwards; where the tree lacks the variable, using it gives `SPINNEY_ERROR_UNKNOWN`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_tasks_var(
    tasks: *mut spinney_tasks,
    declaration: *const c_char,
    out: *mut spinney_var,
) -> spinney_result {
    entry(|| {
        // SAFETY: the contract.
        let (tasks, line, out) = unsafe {
            (borrow(tasks, "tasks")?, text(declaration, "declaration")?, Out::new(out, "out")?)
        };
        let (tasks, enums) = &mut *claim(&tasks.0, "set of tasks")?;
        let (name, ty) = variable(line, enums)?;
        out.put(tasks.untyped_var(&name, ty).to_bits())
    })
}

/// Sets where `log` nodes write. `release` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_tasks_logger(
    tasks: *mut spinney_tasks,
    log: spinney_log_fn,
    user: *mut c_void,
    release: spinney_release_fn,
) -> spinney_result {
    entry(|| {
        // SAFETY: the contract.
        let (tasks, _) = &mut *claim(&unsafe { borrow(tasks, "tasks") }?.0, "set of tasks")?;
        let (log, user) = (log.ok_or_else(|| null("log"))?, Arc::new(User(user, release)));
        tasks.logger(move |cx, values| {
            let line = c_string(&spinney::internal::log_line(values));
            // SAFETY: the contract.
            unsafe { log(user.0, cx.world.game, cx.id().to_bits(), cx.agent.0, line.as_ptr()) };
        });
        Ok(())
    })
}

/// Links a tree. The error lists every task and variable that doesn't fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_tasks_link(
    tasks: *const spinney_tasks,
    tree: *const spinney_tree,
    out: *mut *mut spinney_program,
) -> spinney_result {
    let link = || {
        // SAFETY: the contract.
        let (tasks, tree) = unsafe { (borrow(tasks, "tasks")?, borrow(tree, "tree")?) };
        let (tasks, enums) = &*claim(&tasks.0, "set of tasks")?;
        Ok(spinney_program(tasks.link(&tree.0)?, enums.clone()))
    };
    // SAFETY: the contract.
    unsafe { create(out, link) }
}

/// Frees a program. Its crowds go on working.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spinney_program_free(program: *mut spinney_program) -> spinney_result {
    // SAFETY: the contract.
    unsafe { destroy(program, |_| false) }
}
