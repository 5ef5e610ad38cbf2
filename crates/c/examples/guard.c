// The `guard` benchmark through block callbacks: 10,000 agents for 300 ticks. It prints one line of
// JSON with the median tick, and fails unless the checksum is that of the other engines.
//
//     guard crates/bench/src/guard/guard.bt

#define _POSIX_C_SOURCE 199309L

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "spinney.h"

enum { AGENTS = 10000, TICKS = 300 };
static const uint32_t CHECKSUM = 0xaefc0841;

typedef struct Soldier {
    float grenade, health, target, noise;
    uint32_t ammo, reloading, sum, padding;
} Soldier;

static void check(spinney_result result) {
    if (result != SPINNEY_OK) {
        fprintf(stderr, "%s\n", spinney_last_error());
        exit(1);
    }
}

// SplitMix64.
static uint64_t mix(uint64_t z) {
    z += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static void sense(Soldier *soldier, uint64_t hash) {
    soldier->grenade = (uint8_t)(hash >> 8);
    soldier->health = (uint8_t)(hash >> 16);
    soldier->target = (uint8_t)(hash >> 24);
    soldier->noise = (uint8_t)(hash >> 32);
}

#define CONDITION(name, test)                                                                      \
    static void name(const spinney_block *block) {                                                 \
        for (size_t i = 0; i < block->count; i++) {                                                \
            const Soldier *soldier = block->data[i];                                               \
            block->holds[i] = test;                                                                \
        }                                                                                          \
    }

#define ACTION(name, number, work)                                                                 \
    static void name(const spinney_block *block) {                                                 \
        for (size_t i = 0; i < block->count; i++) {                                                \
            Soldier *soldier = block->data[i];                                                     \
            soldier->sum = soldier->sum * 31 + number;                                             \
            work;                                                                                  \
        }                                                                                          \
    }

static void load_a_round(Soldier *soldier) {
    if (++soldier->reloading == 10) {
        soldier->reloading = 0;
        soldier->ammo = 30;
    }
}

CONDITION(near_grenade, soldier->grenade < 16)
CONDITION(low_health, soldier->health < 32)
CONDITION(target_in_range, soldier->target < 96)
CONDITION(has_ammo, soldier->ammo > 0)
CONDITION(heard_noise, soldier->noise < 64)
ACTION(evade, 1, )
ACTION(flee, 2, )
ACTION(shoot, 3, soldier->ammo--)
ACTION(reload, 4, load_a_round(soldier))
ACTION(investigate, 5, )
ACTION(patrol, 6, )

static void add(spinney_tasks *tasks, const char *declaration, void (*run)(const spinney_block *)) {
    spinney_task task = spinney_task_of(declaration);
    task.block = run;
    task.flags = SPINNEY_STATELESS;
    check(spinney_tasks_add(tasks, &task));
}

static spinney_crowd *make_crowd(const char *path) {
    spinney_tasks *tasks;
    check(spinney_tasks_new(&tasks));
    add(tasks, "condition near_grenade", near_grenade);
    add(tasks, "condition low_health", low_health);
    add(tasks, "condition target_in_range", target_in_range);
    add(tasks, "condition has_ammo", has_ammo);
    add(tasks, "condition heard_noise", heard_noise);
    add(tasks, "action evade", evade);
    add(tasks, "action flee", flee);
    add(tasks, "action shoot", shoot);
    add(tasks, "action reload", reload);
    add(tasks, "action investigate", investigate);
    add(tasks, "action patrol", patrol);

    spinney_tree *tree;
    spinney_program *program;
    spinney_crowd *crowd;
    check(spinney_tree_load(path, &tree));
    check(spinney_tasks_link(tasks, tree, &program));
    check(spinney_crowd_new(program, 0, NULL, &crowd));
    check(spinney_program_free(program));
    check(spinney_tree_free(tree));
    check(spinney_tasks_free(tasks));
    return crowd;
}

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int rising(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: guard GUARD_BT\n");
        return 2;
    }
    static Soldier soldiers[AGENTS];
    spinney_crowd *crowd = make_crowd(argv[1]);
    for (uint64_t i = 0; i < AGENTS; i++) {
        spinney_agent id;
        soldiers[i].ammo = 30;
        sense(&soldiers[i], mix(i));
        check(spinney_crowd_spawn(crowd, &soldiers[i], &id));
    }

    double times[TICKS];
    for (uint64_t tick = 0; tick < TICKS; tick++) {
        for (uint64_t i = 0; i < AGENTS; i++) {
            uint64_t hash = mix((tick + 1) << 32 | i);
            if ((hash & 31) == 0) {
                sense(&soldiers[i], hash);
            }
        }
        double start = nanoseconds();
        check(spinney_crowd_tick(crowd, NULL, 1.0 / 64));
        times[tick] = nanoseconds() - start;
    }
    check(spinney_crowd_free(crowd));

    uint32_t checksum = 0;
    for (size_t i = 0; i < AGENTS; i++) {
        checksum = checksum * 31 + soldiers[i].sum;
    }
    qsort(times, TICKS, sizeof *times, rising);
    printf("{\"engine\":\"c\",\"ns_per_agent_tick\":%.2f,\"checksum\":\"%08x\"}\n",
           times[TICKS / 2] / AGENTS, (unsigned)checksum);
    return checksum != CHECKSUM;
}
