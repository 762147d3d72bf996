// What an observed build calls at each block and comparison. When the run ends, the trace is
// written to stdout among the program's own output. docs/internals/feedback.md has its form.

#pragma once

#include <stdint.h>
#include <string.h>
#ifdef _WIN32
#include "windows_image.h"
#include "windows_io.h"
#else
#include <sys/uio.h>
#include <unistd.h>
#endif

enum { SLOT_BITS = 12, MOST_SITES = 3000, MOST_CASES = 64, STDOUT_OF_WORKER = 195 };
enum { LESS = 1, EQUAL = 2, GREATER = 4, NEARLY_EQUAL = 8, CONSTANT_LEFT = 16 };

struct block {
    uint64_t site, count;
};

// `left` and `right` are the closest pair that was not equal.
struct comparison {
    uint64_t site, flags;
    int64_t left, right;
    uint64_t largest;
};

struct trace_header {
    char mark[16];
    uint64_t steps, depth, was_cut_short, blocks, comparisons;
};

static struct trace_header trace;
static uint64_t most_steps = UINT64_MAX;
// A slot holds an index into the list, plus one. The lists are dense, so few pages get dirty.
static uint16_t block_slots[1 << SLOT_BITS], comparison_slots[1 << SLOT_BITS];
static struct block blocks[MOST_SITES + 1];
static struct comparison comparisons[MOST_SITES + 1];
#ifdef _WIN32
// MinGW's thread-local variables cost a call each.
static uintptr_t first_frame;
#else
static __thread uintptr_t first_frame;
#endif

#define CALLER ((uintptr_t)__builtin_return_address(0))

void __sanitizer_cov_trace_pc(void);

#ifdef __ELF__
extern const unsigned char __executable_start[], _etext[];
// Sites are addresses as the file has them. Byte 16 of the header is 2 if it is not relocated.
#define LOAD_ADDRESS (__executable_start[16] == 2 ? 0 : (uintptr_t)__executable_start)
#define CODE_START __executable_start
#define CODE_END _etext
#elif defined(_WIN32)
static uintptr_t shift_of_image;
#define LOAD_ADDRESS shift_of_image
#define CODE_START (IMAGE + image_header()->OptionalHeader.BaseOfCode)
#define CODE_END (CODE_START + image_header()->OptionalHeader.SizeOfCode)
#else
#define LOAD_ADDRESS ((uintptr_t)__sanitizer_cov_trace_pc)
#endif

static void print_parts(const struct iovec *parts, int count) {
#ifdef _WIN32
    int has_failed = !write_to_stdout(parts, count);
#else
    // The program may have closed its stdout.
    int has_failed =
        writev(STDOUT_FILENO, parts, count) < 0 && writev(STDOUT_OF_WORKER, parts, count) < 0;
#endif
    if (has_failed) {
        _exit(1);
    }
}

// Each entry starts with its site. Sites that find no room share the entry after the last.
static inline void *entry_of(uint64_t site, uint16_t *slots, void *list, size_t size,
                             uint64_t *count) {
    for (uint32_t slot = (uint32_t)site * 0x9e3779b1u >> (32 - SLOT_BITS);;
         slot = (slot + 1) % (1 << SLOT_BITS)) {
        size_t index = slots[slot] ? slots[slot] - 1u : (size_t)*count;
        uint64_t *entry = (uint64_t *)((char *)list + size * index);
        if (!slots[slot] && index < MOST_SITES) {
            *entry = site;
            *count = slots[slot] = (uint16_t)(index + 1);
        }
        if (!slots[slot] || *entry == site) {
            return entry;
        }
    }
}

static struct block *block_at(uintptr_t address) {
    return entry_of(address, block_slots, blocks, sizeof *blocks, &trace.blocks);
}

// The lowest priority runs last, after the program's own destructors.
__attribute__((destructor(101))) static void write_trace(void) {
    memcpy(trace.mark, "\0crosscheck\0seen", sizeof trace.mark);
    for (size_t index = 0; index < trace.blocks; index++) {
        blocks[index].site -= LOAD_ADDRESS;
    }
    for (size_t index = 0; index < trace.comparisons; index++) {
        comparisons[index].site -= LOAD_ADDRESS;
    }
    struct iovec parts[] = {{&trace, sizeof trace},
                            {blocks, trace.blocks * sizeof *blocks},
                            {comparisons, trace.comparisons * sizeof *comparisons}};
    print_parts(parts, 3);
}

void __sanitizer_cov_trace_pc(void) {
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    if (frame > first_frame) {
        first_frame = frame;
    } else if (first_frame - frame > trace.depth) {
        trace.depth = first_frame - frame;
    }
    block_at(CALLER)->count++;
    if (++trace.steps > most_steps) {
        trace.was_cut_short = 1;
        write_trace();
        _exit(0);
    }
}

static inline uint64_t distance(int64_t left, int64_t right) {
    return left < right ? (uint64_t)right - (uint64_t)left : (uint64_t)left - (uint64_t)right;
}

static inline void compare(uint64_t site, int64_t left, int64_t right, uint64_t flags) {
    struct comparison *seen =
        entry_of(site, comparison_slots, comparisons, sizeof *comparisons, &trace.comparisons);
    if (left != right &&
        (seen->left == seen->right || distance(left, right) < distance(seen->left, seen->right))) {
        seen->left = left;
        seen->right = right;
    }
    seen->flags |= flags | (left < right ? LESS : left == right ? EQUAL : GREATER);
    uint64_t size = distance(right, 0), other = flags & CONSTANT_LEFT ? 0 : distance(left, 0);
    size = other > size ? other : size;
    seen->largest = size > seen->largest ? size : seen->largest;
}

#define COMPARISONS(bytes, type)                                                                   \
    void __sanitizer_cov_trace_cmp##bytes(u##type left, u##type right) {                           \
        compare(CALLER, (type)left, (type)right, 0);                                               \
    }                                                                                              \
    void __sanitizer_cov_trace_const_cmp##bytes(u##type left, u##type right) {                     \
        compare(CALLER, (type)left, (type)right, CONSTANT_LEFT);                                   \
    }

COMPARISONS(1, int8_t)
COMPARISONS(2, int16_t)
COMPARISONS(4, int32_t)
COMPARISONS(8, int64_t)

static void compare_floats(uint64_t site, double left, double right) {
    double gap = __builtin_fabs(left - right), size = __builtin_fabs(left) + __builtin_fabs(right);
    if (size < 9e18) {
        // Rounding must not hide which of the two is the larger.
        int64_t rounded = (int64_t)right, order = (left > right) - (left < right);
        compare(site, (int64_t)left == rounded ? rounded + order : (int64_t)left, rounded,
                gap > 0 && gap < size * 1e-9 ? NEARLY_EQUAL : 0);
    }
}

void __sanitizer_cov_trace_cmpf(float left, float right) { compare_floats(CALLER, left, right); }

void __sanitizer_cov_trace_cmpd(double left, double right) { compare_floats(CALLER, left, right); }

// `cases` has their number, their width, and then their values.
void __sanitizer_cov_trace_switch(uint64_t value, const uint64_t *cases) {
    for (uint64_t index = 0; index < cases[0] && index < MOST_CASES; index++) {
        compare(CALLER + (index << 26), (int64_t)cases[index + 2], (int64_t)value, CONSTANT_LEFT);
    }
}

void __sanitizer_cov_trace_pc_indir(uintptr_t callee) { (void)callee; }

// Finds every call of `__sanitizer_cov_trace_pc`, and prints where each returns to.
static void list_blocks(void) {
#ifdef CODE_START
    for (const unsigned char *at = CODE_START; at + 5 <= CODE_END; at++) {
        uint32_t word;
#ifdef __aarch64__
        memcpy(&word, at, sizeof word);
        int is_call = (uintptr_t)at % 4 == 0 && word >> 26 == 0x25;
        uintptr_t next = (uintptr_t)at + 4;
        uintptr_t callee = (uintptr_t)at + (uintptr_t)((int32_t)(word << 6) >> 4);
#else
        memcpy(&word, at + 1, sizeof word);
        int is_call = *at == 0xe8;
        uintptr_t next = (uintptr_t)at + 5, callee = next + (uintptr_t)(int32_t)word;
#endif
        uint64_t site = next - LOAD_ADDRESS;
        if (is_call && callee == (uintptr_t)__sanitizer_cov_trace_pc) {
            print_parts(&(struct iovec){&site, sizeof site}, 1);
        }
    }
#endif
    _exit(0);
}

// The last argument is `blocks`, or the number of steps after which the run is to end.
#ifdef _WIN32
__attribute__((constructor(102))) static void read_argument(void) {
    const char *digit = __argv[__argc - 1];
#else
__attribute__((constructor(102))) static void read_argument(int argc, char **argv) {
    const char *digit = argv[argc - 1];
#endif
    if (strcmp(digit, "blocks") == 0) {
        list_blocks();
    }
    for (most_steps = 0; *digit; digit++) {
        most_steps = most_steps * 10 + (uint64_t)(*digit - '0');
    }
}
