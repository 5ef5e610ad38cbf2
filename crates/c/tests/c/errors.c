// Wrong calls are errors, and leave the handles usable.

#include "test.h"

// A released struct never changes, but for new fields at its end.
static void layouts_are_as_released(void) {
    CHECK(sizeof(spinney_value) == 24 && offsetof(spinney_value, as) == 8);
    CHECK(sizeof(spinney_state) == 8);
    if (sizeof(void *) == 8) {
        CHECK(sizeof(spinney_member) == 24);
        CHECK(offsetof(spinney_task, flags) == 108);
        CHECK(offsetof(spinney_block, ending) == 88);
        CHECK(offsetof(spinney_call, ending) == 77);
        CHECK(offsetof(spinney_load, report) == 48);
        CHECK(offsetof(spinney_saved, remap) == 32);
        CHECK(offsetof(spinney_shape, agent) == 64);
    }
}

static void null_pointers(void) {
    spinney_tasks *tasks = new_tasks();
    spinney_crowd *crowd = new_crowd(tasks, "event hi(n: int)\ntree t { idle }", NULL);
    spinney_agent agent = spawn(crowd, NULL);
    spinney_tree *tree = (spinney_tree *)crowd;
    spinney_program *program;
    size_t count;

    FAILS(spinney_tree_load(NULL, &tree), NULL, "`path`");
    CHECK(tree == NULL);
    FAILS(spinney_tree_load_with("a.bt", NULL, NULL, &tree), NULL, "`read`");
    FAILS(spinney_tree_from_text("tree t { idle }", NULL), NULL, "`out`");
    FAILS(spinney_tasks_add(tasks, NULL), NULL, "`task`");
    FAILS(spinney_tasks_link(tasks, NULL, &program), NULL, "`tree`");
    FAILS(spinney_crowd_tick(NULL, NULL, 1), NULL, "`crowd`");
    FAILS(spinney_crowd_spawn(crowd, NULL, NULL), NULL, "`out`");
    FAILS(spinney_crowd_send(crowd, agent, "hi", NULL, 1), NULL, "`fields`");
    FAILS(spinney_crowd_agents(crowd, NULL, 1, &count), NULL, "`agents`");
    FAILS(spinney_crowd_extract(crowd, agent, NULL, NULL), NULL, "`snapshot`");
    FAILS(spinney_crowd_restore(crowd, NULL, NULL), NULL, "`load`");
    FAILS(spinney_block_despawn(NULL, agent), NULL, "`block`");
    CHECK(count_agents(crowd) == 1);
    OK(spinney_crowd_free(NULL));
    OK(spinney_crowd_free(crowd));
    OK(spinney_tasks_free(tasks));
}

static void stale_ids(void) {
    spinney_tasks *tasks = new_tasks();
    spinney_crowd *crowd = new_crowd(tasks, "event hi\ntree t { idle }", NULL);
    spinney_agent gone = spawn(crowd, NULL);
    OK(spinney_crowd_despawn(crowd, gone, NULL));
    spinney_agent heir = spawn(crowd, NULL);
    CHECK((uint32_t)heir == (uint32_t)gone);

    spinney_agent wrong[] = {gone, 0, UINT64_MAX};
    for (size_t i = 0; i < 3; i++) {
        void *data;
        FAILS(spinney_crowd_data(crowd, wrong[i], &data), STALE, "is gone");
        FAILS(spinney_crowd_send(crowd, wrong[i], "hi", NULL, 0), STALE, "is gone");
        FAILS(spinney_crowd_despawn(crowd, wrong[i], NULL), STALE, "is gone");
    }
    FAILS(spinney_crowd_stop(crowd, SPINNEY_ALL, NULL), STALE, "is gone");
    OK(spinney_crowd_free(crowd));
    OK(spinney_tasks_free(tasks));
}

typedef struct Nesting {
    spinney_crowd *own, *other;
    const spinney_block *block;
    int calls;
} Nesting;

static spinney_status meddle(const spinney_call *call) {
    Nesting *nesting = call->world;
    const spinney_member *members;
    nesting->calls++;
    if (nesting->block) {
        FAILS(spinney_block_members(nesting->block, &members), STALE, "its own callback");
        return SPINNEY_SUCCESS;
    }
    spinney_agent agent;
    nesting->block = call->block;
    FAILS(spinney_crowd_tick(nesting->own, NULL, 1), BUSY, "in another call");
    FAILS(spinney_crowd_spawn(nesting->own, NULL, &agent), BUSY, "in another call");
    FAILS(spinney_crowd_free(nesting->own), BUSY, "in another call");
    FAILS(spinney_block_set_out(call->block, 1, 0, spinney_int(1)), ARGUMENT, "count is 1");
    FAILS(spinney_block_set_out(call->block, 0, 0, spinney_int(1)), ARGUMENT, "no `out`");
    FAILS(spinney_block_answer(call->block, 0, spinney_int(1)), ARGUMENT, "not a query");
    OK(spinney_crowd_tick(nesting->other, nesting, 1));
    OK(spinney_block_members(call->block, &members));
    CHECK(members[0].agent == call->agent);
    return SPINNEY_SUCCESS;
}

static void calling_back(void) {
    spinney_tasks *tasks = new_tasks();
    spinney_task task = spinney_task_of("action meddle");
    task.update = meddle;
    OK(spinney_tasks_add(tasks, &task));
    const char *source = "action meddle\ntree t { meddle }";
    Nesting nesting = {new_crowd(tasks, source, NULL), new_crowd(tasks, source, NULL), NULL, 0};
    spinney_agent agent = spawn(nesting.own, NULL);
    spawn(nesting.other, NULL);

    OK(spinney_crowd_tick(nesting.own, &nesting, 1));
    CHECK(nesting.calls == 2);
    FAILS(spinney_block_despawn(nesting.block, agent), STALE, "its own callback");
    OK(spinney_crowd_free(nesting.own));
    OK(spinney_crowd_free(nesting.other));
    OK(spinney_tasks_free(tasks));
}

static spinney_status give_nonsense(const spinney_call *call) {
    OK(spinney_block_send(call->block, call->index, SPINNEY_ALL, "alram", NULL, 0));
    return SPINNEY_IDLE;
}

static void faults_come_out_of_the_tick(void) {
    spinney_tasks *tasks = new_tasks();
    spinney_task task = spinney_task_of("action a");
    task.update = give_nonsense;
    OK(spinney_tasks_add(tasks, &task));
    spinney_crowd *crowd = new_crowd(tasks, "event alarm\naction a\ntree t { a }", NULL);
    spinney_agent agent = spawn(crowd, NULL);
    spinney_status status;

    FAILS(spinney_crowd_tick(crowd, NULL, 1), FAULT, "action `a` gave the status 4");
    CHECK(strstr(spinney_last_error(), "did you mean `alarm`?"));
    OK(spinney_crowd_status(crowd, agent, &status));
    CHECK(status == SPINNEY_FAILURE);
    OK(spinney_crowd_tick(crowd, NULL, 1));
    OK(spinney_crowd_free(crowd));
    OK(spinney_tasks_free(tasks));
}

static void tasks_that_do_not_fit(void) {
    spinney_tasks *tasks = new_tasks();
    spinney_task task = spinney_task_of("condition go");
    task.update = give_nonsense;
    FAILS(spinney_tasks_add(tasks, &task), ARGUMENT, "either `block` or `condition`");
    task.declaration = "action go(speed: flaot)";
    FAILS(spinney_tasks_add(tasks, &task), ARGUMENT, "flaot");
    task.declaration = "action go; action stay";
    FAILS(spinney_tasks_add(tasks, &task), ARGUMENT, "must declare one");
    task.declaration = "action caf\xe9";
    FAILS(spinney_tasks_add(tasks, &task), ARGUMENT, "not UTF-8");
    task.declaration = "action go(speed: float)";
    task.size = 0;
    FAILS(spinney_tasks_add(tasks, &task), ARGUMENT, "sizeof");

    struct {
        spinney_task task;
        uint64_t newer_field;
    } newer = {task, 1};
    newer.task.size = sizeof newer;
    FAILS(spinney_tasks_add(tasks, &newer.task), UNSUPPORTED, "newer release");
    newer.newer_field = 0;
    OK(spinney_tasks_add(tasks, &newer.task));

    spinney_tree *tree;
    spinney_program *program;
    FAILS(spinney_tree_from_text("tree t {\n    idel\n}", &tree), LOAD, "<text>:2:5");
    OK(spinney_tree_from_text("action go(speed: int)\ntree t { go(1) }", &tree));
    FAILS(spinney_tasks_link(tasks, tree, &program), LOAD, "is `action go(speed: float)`");
    OK(spinney_tree_free(tree));
    OK(spinney_tasks_free(tasks));
}

void test_errors(void) {
    layouts_are_as_released();
    null_pointers();
    stale_ids();
    calling_back();
    faults_come_out_of_the_tick();
    tasks_that_do_not_fit();
}
