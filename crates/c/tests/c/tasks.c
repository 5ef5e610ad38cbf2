// Blocks, the lives of agents, and who frees what.

#include "test.h"

enum { MANY = 200 };

typedef struct Walker {
    int number;
    int steps;
    spinney_status ending;
} Walker;

static void is_multiple(const spinney_block *block) {
    for (size_t i = 0; i < block->count; i++) {
        const Walker *walker = block->data[i];
        const spinney_value *args = &block->args[i * block->arg_count];
        block->holds[i] = walker->number % args[1].as.integer == 0;
        OK(spinney_block_set_out(block, i, 0, spinney_int(walker->number % 4 + 1)));
        OK(spinney_block_set_out(block, i, 2, spinney_bool(walker->number % 2)));
        FAILS(spinney_block_despawn(block, 1), ARGUMENT, "can only look");
    }
}

static void eagerness(const spinney_block *block) {
    for (size_t i = 0; i < block->count; i++) {
        block->scores[i] = (float)((const Walker *)block->data[i])->number;
    }
}

static void walk(const spinney_block *block) {
    for (size_t i = 0; i < block->count; i++) {
        const spinney_value *args = &block->args[i * block->arg_count];
        CHECK(block->starting[i] == (block->states[i].number == 0));
        if (++block->states[i].number == (uint64_t)args[0].as.integer) {
            block->statuses[i] = args[1].as.boolean ? SPINNEY_FAILURE : SPINNEY_SUCCESS;
        }
    }
}

static void end_walk(const spinney_block *block) {
    for (size_t i = 0; i < block->count; i++) {
        Walker *walker = block->data[i];
        walker->steps = (int)block->states[i].number;
        walker->ending = block->ending;
    }
}

static void each_agent_of_a_block_gets_its_own_answer(void) {
    spinney_tasks *tasks = new_tasks();
    spinney_task task = spinney_task_of("condition is_multiple(out a: int, b: int, out c: bool)");
    task.block = is_multiple;
    OK(spinney_tasks_add(tasks, &task));
    task = spinney_task_of("query eagerness -> float");
    task.block = eagerness;
    OK(spinney_tasks_add(tasks, &task));
    task = spinney_task_of("action walk(steps: int, trips: bool)");
    task.block = walk;
    task.end_block = end_walk;
    OK(spinney_tasks_add(tasks, &task));
    spinney_crowd *crowd = new_crowd(
        tasks,
        "condition is_multiple(out steps: int, of: int, out odd: bool)\n"
        "query eagerness -> float; action walk(steps: int, trips: bool); var n = 0; var odd = "
        "false\n"
        "tree t { sequence { is_multiple(n, 3, odd); if eagerness() > 20; walk(n, odd) } }",
        NULL);

    Walker walkers[MANY];
    for (int i = 0; i < MANY; i++) {
        walkers[i] = (Walker){i, 0, SPINNEY_IDLE};
        spawn(crowd, &walkers[i]);
    }
    for (int tick = 0; tick < 4; tick++) {
        OK(spinney_crowd_tick(crowd, NULL, 0.1));
    }
    for (int i = 0; i < MANY; i++) {
        bool walks = i % 3 == 0 && i > 20;
        CHECK(walkers[i].steps == (walks ? i % 4 + 1 : 0));
        CHECK(walkers[i].ending == (!walks  ? SPINNEY_IDLE
                                    : i % 2 ? SPINNEY_FAILURE
                                            : SPINNEY_SUCCESS));
    }
    OK(spinney_crowd_free(crowd));
    OK(spinney_tasks_free(tasks));
}

static spinney_status strike(const spinney_call *call) {
    if (call->starting) {
        call->state->pointer = malloc(1);
    }
    OK(spinney_block_despawn(call->block, *(spinney_agent *)call->data));
    return SPINNEY_RUNNING;
}

static void count_end(const spinney_call *call) { ++*(int *)call->user; }

static void free_state(void *user, spinney_state *state) {
    (void)user;
    free(state->pointer);
}

static void free_data(void *world, spinney_agent agent, void *data) {
    (void)world, (void)agent;
    free(data);
}

// The memory checker sees whether each pointer is freed once.
static void data_and_states_are_handed_back(void) {
    spinney_tasks *tasks = new_tasks();
    int *ends = calloc(1, sizeof *ends);
    spinney_task task = spinney_task_of("action strike");
    task.update = strike;
    task.end = count_end;
    task.free_state = free_state;
    task.user = ends;
    task.release = free;
    OK(spinney_tasks_add(tasks, &task));
    spinney_crowd *crowd = new_crowd(tasks, "action strike\ntree t { strike }", free_data);
    OK(spinney_tasks_free(tasks));

    spinney_agent *target = malloc(sizeof *target), left[2] = {0, 0};
    spinney_agent striker = spawn(crowd, target);
    *target = spawn(crowd, calloc(1, sizeof *target));
    OK(spinney_crowd_tick(crowd, NULL, 0.1));
    size_t count;
    OK(spinney_crowd_agents(crowd, left, 2, &count));
    CHECK(count == 1 && left[0] == striker && left[1] == 0 && *ends == 1);
    OK(spinney_crowd_free(crowd));
}

static spinney_status note_clock(const spinney_call *call) {
    double *clock = call->data;
    clock[0] = call->time;
    clock[1] = call->dt;
    return SPINNEY_RUNNING;
}

static spinney_status status_of(const spinney_crowd *crowd, spinney_agent agent) {
    spinney_status status;
    OK(spinney_crowd_status(crowd, agent, &status));
    return status;
}

static void steering(void) {
    spinney_tasks *tasks = new_tasks();
    spinney_task task = spinney_task_of("action note");
    task.update = note_clock;
    task.flags = SPINNEY_STATELESS;
    OK(spinney_tasks_add(tasks, &task));
    spinney_crowd *crowd = new_crowd(tasks, "action note\ntree t { note }", NULL);
    double clock[2];
    spinney_agent agent = spawn(crowd, clock);
    CHECK(status_of(crowd, agent) == SPINNEY_IDLE);

    OK(spinney_crowd_tick(crowd, NULL, 0.5));
    OK(spinney_crowd_set_paused(crowd, agent, true));
    OK(spinney_crowd_tick(crowd, NULL, 8));
    OK(spinney_crowd_set_paused(crowd, agent, false));
    OK(spinney_crowd_tick(crowd, NULL, 0.25));
    CHECK(clock[0] == 0.75 && clock[1] == 0.25 && status_of(crowd, agent) == SPINNEY_RUNNING);

    OK(spinney_crowd_set_interval(crowd, agent, 2));
    for (int tick = 0; tick < 4; tick++) {
        OK(spinney_crowd_tick(crowd, NULL, 1));
    }
    CHECK(clock[1] == 2);
    OK(spinney_crowd_stop(crowd, agent, NULL));
    CHECK(status_of(crowd, agent) == SPINNEY_ABORTED);
    OK(spinney_crowd_restart(crowd, agent, NULL));
    CHECK(status_of(crowd, agent) == SPINNEY_IDLE);
    OK(spinney_crowd_free(crowd));
    OK(spinney_tasks_free(tasks));
}

void test_tasks(void) {
    each_agent_of_a_block_gets_its_own_answer();
    data_and_states_are_handed_back();
    steering();
}
