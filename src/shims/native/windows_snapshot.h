// Puts the program's global variables back as they were before its constructors.
//
// A program may have a gigabyte of them. So they start out read-only, and the first write to a
// block of them raises an exception. The block is then saved, and is "hot": it is put back after
// each run.

#pragma once

#include "batch.h"
#include "windows_image.h"

enum { PAGE = 4 << 10, BLOCK = 32 << 10, MOST_SECTIONS = 16 };
// Many hot blocks that stay clean are made read-only again after this many runs.
enum { FEW_BLOCKS = 32, RUNS_BETWEEN_COOLINGS = 16 };

struct saved_block {
    unsigned char *start;
    uint32_t size;
    int is_saved, is_hot;
    // NULL if it held only zeros.
    unsigned char *copy;
};

struct section {
    unsigned char *start, *end;
    struct saved_block *blocks;
};

struct snapshot {
    struct section sections[MOST_SECTIONS];
    size_t section_count, hot_count, runs;
    struct saved_block **hot;
    unsigned char zeroes[BLOCK];
};

static void protect(void *start, size_t size, DWORD protection) {
    DWORD before;
    if (!kept.VirtualProtect(start, size, protection, &before)) {
        step_down("its memory cannot be watched");
    }
}

static void make_hot(struct snapshot *s, struct saved_block *block) {
    if (!block->is_saved && memcmp(block->start, s->zeroes, block->size) != 0) {
        block->copy = memcpy(own_memory(block->size), block->start, block->size);
    }
    protect(block->start, block->size, PAGE_READWRITE);
    block->is_saved = block->is_hot = 1;
    s->hot[s->hot_count++] = block;
}

// Makes these bytes writable, and says whether any of them was not.
static int allow_writing(struct snapshot *s, unsigned char *start, size_t size) {
    size_t hot_before = s->hot_count;
    for (struct section *it = s->sections; it < s->sections + s->section_count; it++) {
        if (start >= it->start && start < it->end && size > 0) {
            size_t first = (size_t)(start - it->start), room = (size_t)(it->end - start);
            size_t last = first + (size < room ? size : room) - 1;
            for (size_t index = first / BLOCK; index <= last / BLOCK; index++) {
                if (!it->blocks[index].is_hot) {
                    make_hot(s, &it->blocks[index]);
                }
            }
        }
    }
    return s->hot_count > hot_before;
}

static void take_snapshot(struct snapshot *s) {
    const IMAGE_SECTION_HEADER *listed = IMAGE_FIRST_SECTION(image_header());
    size_t all_blocks = 1;
    for (int left = image_header()->FileHeader.NumberOfSections; left > 0; left--, listed++) {
        size_t size = (listed->Misc.VirtualSize + PAGE - 1) / PAGE * PAGE;
        if (!(listed->Characteristics & IMAGE_SCN_MEM_WRITE) || size == 0) {
            continue;
        } else if (s->section_count == MOST_SECTIONS ||
                   listed->Characteristics & IMAGE_SCN_MEM_EXECUTE) {
            step_down("its file has an unusual layout");
        }
        struct section *section = &s->sections[s->section_count++];
        size_t count = (size + BLOCK - 1) / BLOCK;
        section->start = IMAGE + listed->VirtualAddress;
        section->end = section->start + size;
        section->blocks = own_memory(count * sizeof *section->blocks);
        for (size_t index = 0; index < count; index++, size -= BLOCK) {
            section->blocks[index].start = section->start + index * BLOCK;
            section->blocks[index].size = size < BLOCK ? (uint32_t)size : BLOCK;
        }
        all_blocks += count;
    }
    s->hot = own_memory(all_blocks * sizeof *s->hot);
    for (struct section *it = s->sections; it < s->sections + s->section_count; it++) {
        protect(it->start, (size_t)(it->end - it->start), PAGE_READONLY);
    }
}

static void restore_snapshot(struct snapshot *s) {
    int cools = ++s->runs % RUNS_BETWEEN_COOLINGS == 0 && s->hot_count > FEW_BLOCKS;
    size_t still_hot = 0;
    for (size_t index = 0; index < s->hot_count; index++) {
        struct saved_block *block = s->hot[index];
        const unsigned char *before = block->copy ? block->copy : s->zeroes;
        if (cools && memcmp(block->start, before, block->size) == 0) {
            protect(block->start, block->size, PAGE_READONLY);
            block->is_hot = 0;
        } else {
            memcpy(block->start, before, block->size);
            s->hot[still_hot++] = block;
        }
    }
    s->hot_count = still_hot;
}
