// Puts the process's memory back as it was before the solution's constructors.
//
// Pages that held data then are copied back after each run. Every other page must be zero again,
// but a program may have a gigabyte of them. So only the "hot" ones, which are in memory, are
// looked at; and only a page fault can make another one hot, or fill a new mapping.

#pragma once

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "batch.h"

enum { MOST_MAPPINGS = 256, MOST_SAVED = 1024, MOST_HOT = 1 << 14, SCANNED_AT_ONCE = 1 << 14 };
enum { LARGEST_PAGE = 1 << 16, LONGEST_LISTING = 1 << 16 };
// The heap stays grown by up to this much: growing it anew would cost most of a run. That part is
// locked until a run asks for more heap, so that a read past the heap's end still crashes.
enum { HEAP_SLACK = 1 << 20 };
// Looking at this many clean pages costs about as much as one page fault.
enum { LOOKS_PER_FAULT = 30 };

enum kind { CONSTANT, DATA, ZEROED, HEAP, STACK };

struct mapping {
    uintptr_t start, end;
    enum kind kind;
};

struct snapshot {
    size_t page;
    int listing_file;
    uintptr_t heap_start, heap_end;
    size_t locked_size;
    // Then every run moves the heap's end before its input can matter, and needs no costly lock.
    int grows_before_reading;
    long faults;
    size_t mapping_count, saved_count, hot_count, wasted_looks;
    struct mapping mappings[MOST_MAPPINGS], present[MOST_MAPPINGS];
    // Both are in the order of their addresses.
    uintptr_t saved[MOST_SAVED], hot[MOST_HOT];
    char *copies;
    unsigned char residency[SCANNED_AT_ONCE];
    char listing[LONGEST_LISTING];
    char zeroes[LARGEST_PAGE];
};

static uintptr_t take_hexadecimal(char **text) {
    uintptr_t value = 0;
    for (char digit; (digit = *(*text)++) >= '0';) {
        value = value * 16 + (uintptr_t)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
    }
    return value;
}

// Reads lines such as `4c5000-4c8000 rw-p 000c4000 fe:00 1234   /the/program`.
static size_t list_mappings(struct snapshot *s, struct mapping *mappings) {
    size_t size = 0, count = 0;
    for (ssize_t got; (got = pread(s->listing_file, s->listing + size,
                                   LONGEST_LISTING - 1 - size, (off_t)size)) > 0;) {
        size += (size_t)got;
    }
    s->listing[size] = '\0';
    for (char *line = s->listing, *end; (end = strchr(line, '\n')); line = end + 1) {
        if (count == MOST_MAPPINGS) {
            step_down("it maps too much memory");
        }
        *end = '\0';
        struct mapping *mapping = &mappings[count++];
        mapping->start = take_hexadecimal(&line);
        mapping->end = take_hexadecimal(&line);
        mapping->kind = line[1] != 'w' || line[3] != 'p' ? CONSTANT
                        : strchr(line, '/')              ? DATA
                        : strstr(line, "[heap]")         ? HEAP
                        : strstr(line, "[stack]")        ? STACK
                                                         : ZEROED;
    }
    return count;
}

static uintptr_t kernels_heap_end(void) { return (uintptr_t)syscall(SYS_brk, 0L); }

static uintptr_t page_after(const struct snapshot *s, uintptr_t address) {
    return (address + s->page - 1) & ~(s->page - 1);
}

static void lock_slack(struct snapshot *s, uintptr_t heap_end) {
    uintptr_t start = page_after(s, s->heap_end);
    if (!s->locked_size && !s->grows_before_reading && heap_end > start) {
        s->locked_size = heap_end - start;
        mprotect((void *)start, s->locked_size, PROT_NONE);
    }
}

static void unlock_slack(struct snapshot *s) {
    if (s->locked_size) {
        mprotect((void *)page_after(s, s->heap_end), s->locked_size, PROT_READ | PROT_WRITE);
        s->locked_size = 0;
    }
}

static int is_zero(const struct snapshot *s, uintptr_t page) {
    return memcmp((void *)page, s->zeroes, s->page) == 0;
}

static void discard_hot_pages(struct snapshot *s) {
    for (size_t first = 0, next = 0; first < s->hot_count; first = next) {
        do {
            next++;
        } while (next < s->hot_count && s->hot[next] == s->hot[next - 1] + s->page);
        madvise((void *)s->hot[first], (next - first) * s->page, MADV_DONTNEED);
    }
    s->hot_count = s->wasted_looks = 0;
}

// Notes each page of the range that is in memory and was not saved.
static void find_hot_pages(struct snapshot *s, uintptr_t start, uintptr_t end) {
    size_t saved = 0;
    for (; start < end; start += SCANNED_AT_ONCE * s->page) {
        size_t count = (end - start) / s->page;
        count = count < SCANNED_AT_ONCE ? count : SCANNED_AT_ONCE;
        if (mincore((void *)start, count * s->page, s->residency) != 0) {
            step_down("it unmaps its own memory");
        }
        unsigned char *at = s->residency, *past = at + count;
        for (; (at = memchr(at, 1, (size_t)(past - at))); at++) {
            uintptr_t page = start + (size_t)(at - s->residency) * s->page;
            while (saved < s->saved_count && s->saved[saved] < page) {
                saved++;
            }
            if (s->hot_count == MOST_HOT) {
                discard_hot_pages(s);
            }
            if (saved == s->saved_count || s->saved[saved] != page) {
                s->hot[s->hot_count++] = page;
            }
        }
    }
}

// Unmaps what the run added to a mapping; the parts that were there before are searched.
static void sort_out(struct snapshot *s, struct mapping present) {
    if (present.kind == HEAP || present.kind == STACK) {
        find_hot_pages(s, present.start, present.end);
        return;
    }
    uintptr_t at = present.start;
    for (struct mapping *old = s->mappings; old < s->mappings + s->mapping_count; old++) {
        if (old->end > at && old->start < present.end) {
            if (old->start > at) {
                munmap((void *)at, old->start - at);
                at = old->start;
            }
            uintptr_t end = old->end < present.end ? old->end : present.end;
            if (old->kind == ZEROED) {
                find_hot_pages(s, at, end);
            }
            at = end;
        }
    }
    if (at < present.end) {
        munmap((void *)at, present.end - at);
    }
}

static void survey(struct snapshot *s) {
    unlock_slack(s);
    s->hot_count = 0;
    size_t count = list_mappings(s, s->present);
    for (size_t index = 0; index < count; index++) {
        sort_out(s, s->present[index]);
    }
}

static void save_page(struct snapshot *s, uintptr_t page) {
    if (s->saved_count == MOST_SAVED) {
        step_down("it has megabytes of initialised data");
    }
    memcpy(s->copies + s->saved_count * s->page, (void *)page, s->page);
    s->saved[s->saved_count++] = page;
}

static struct snapshot *prepare_snapshot(void) {
    struct snapshot *s = own_memory(sizeof *s);
    s->page = (size_t)getpagesize();
    s->copies = own_memory(MOST_SAVED * s->page);
    s->listing_file = openat(AT_FDCWD, "/proc/self/maps", O_RDONLY);
    // One fault must not bring in 2 MB.
    prctl(PR_SET_THP_DISABLE, 1L, 0L, 0L, 0L);
    struct rusage before, after;
    getrusage(RUSAGE_SELF, &before);
    s->residency[SCANNED_AT_ONCE / 2] = 1;
    s->copies[0] = 1;
    getrusage(RUSAGE_SELF, &after);
    if (s->listing_file < 0 || s->page > LARGEST_PAGE || after.ru_minflt == before.ru_minflt) {
        step_down("this kernel does not show which memory a run used");
    }
    return s;
}

static void take_snapshot(struct snapshot *s) {
    s->heap_end = kernels_heap_end();
    s->mapping_count = list_mappings(s, s->mappings);
    for (struct mapping *m = s->mappings; m < s->mappings + s->mapping_count; m++) {
        s->hot_count = 0;
        if (m->kind == ZEROED || m->kind == HEAP || m->kind == STACK) {
            find_hot_pages(s, m->start, m->end);
        }
        for (size_t index = 0; index < s->hot_count; index++) {
            if (!is_zero(s, s->hot[index])) {
                save_page(s, s->hot[index]);
            }
        }
        for (uintptr_t page = m->start; m->kind == DATA && page < m->end; page += s->page) {
            save_page(s, page);
        }
        s->heap_start = m->kind == HEAP ? m->start : s->heap_start;
    }
    if (!s->heap_start) {
        step_down("this kernel does not show where the heap is");
    }
    s->faults = -1;
}

// `faults` is the process's count of page faults.
static void restore_snapshot(struct snapshot *s, long faults) {
    uintptr_t heap_end = kernels_heap_end();
    if (heap_end > s->heap_end + HEAP_SLACK || heap_end < s->heap_end) {
        heap_end = (uintptr_t)syscall(SYS_brk, s->heap_end);
        s->faults = -1;
    }
    if (faults != s->faults) {
        s->faults = faults;
        survey(s);
    }
    uintptr_t usable_end = heap_end - s->locked_size;
    size_t dirty = 0;
    for (size_t index = 0; index < s->hot_count; index++) {
        uintptr_t page = s->hot[index];
        // The run may have given the top of the heap back.
        int is_gone = page >= usable_end && page < s->heap_end + HEAP_SLACK;
        if (!is_gone && !is_zero(s, page)) {
            memset((void *)page, 0, s->page);
            dirty++;
        }
    }
    // After one large input, most hot pages stay clean, and are cheaper to let go.
    s->wasted_looks += s->hot_count - dirty;
    if (s->wasted_looks > LOOKS_PER_FAULT * (4 * dirty + 100)) {
        discard_hot_pages(s);
    }
    for (size_t index = 0; index < s->saved_count; index++) {
        memcpy((void *)s->saved[index], s->copies + index * s->page, s->page);
    }
    lock_slack(s, heap_end);
}
