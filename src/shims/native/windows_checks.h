// MinGW can compile the checks of `-fsanitize=undefined`, but lacks the library that reports them.
// This stands in for it, and reports crashes too. The words are those of the sanitizers.

#pragma once

#include <signal.h>
#include <stdio.h>

#include "windows_image.h"
#include "windows_io.h"

enum { MOST_FRAMES = 62, LONGEST_PATH = 1024 };

// The compiler lays out these three. Each check's facts start with its place.
struct place {
    const char *file;
    uint32_t line, column;
};

struct type {
    uint16_t kind, width_and_sign;
    char name[];
};

struct check {
    struct place place;
    const struct type *types[2];
};

// Nobody reads a worker's stderr.
static int is_worker;

static int has_option(const char *option) {
    const char *options = getenv("UBSAN_OPTIONS");
    return options && strstr(options, option);
}

// Prints what `addr2line` says of the calls under way. `exact` is no address to return to.
static void print_stack(const void *exact) {
    static wchar_t command[LONGEST_PATH + 20 * MOST_FRAMES];
    static char answer[MOST_FRAMES * LONGEST_PATH];
    void *frames[MOST_FRAMES];
    int count = CaptureStackBackTrace(0, MOST_FRAMES, frames, NULL);
    uintptr_t shift = find_shift_of_image();
    wchar_t *end = command + wcslen(wcscpy(command, L"addr2line -e \""));
    end += GetModuleFileNameW(NULL, end, LONGEST_PATH - 32);
    *end++ = '"';
    for (int index = 0; index < count; index++) {
        uint64_t address = (uintptr_t)frames[index] - shift - (frames[index] != exact);
        *end++ = ' ';
        for (int bit = 60; bit >= 0; bit -= 4) {
            *end++ = L"0123456789abcdef"[address >> bit & 15];
        }
    }
    *end = '\0';
    STARTUPINFOW streams = {.cb = sizeof streams, .dwFlags = STARTF_USESTDHANDLES};
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    PROCESS_INFORMATION started;
    HANDLE reader;
    if (!count || !CreatePipe(&reader, &streams.hStdOutput, &inherited, 0) ||
        !CreateProcessW(NULL, command, NULL, NULL, TRUE, 0, NULL, NULL, &streams, &started)) {
        return;
    }
    CloseHandle(streams.hStdOutput);
    DWORD size = 0, got;
    while (ReadFile(reader, answer + size, sizeof answer - 1 - size, &got, NULL) && got) {
        size += got;
    }
    answer[size] = '\0';
    char *line = answer;
    for (int index = 0; index < count && *line; index++) {
        char *next = line + strcspn(line, "\r\n");
        next += *next ? (*next = '\0', 1 + strspn(next + 1, "\n")) : 0;
        char *remark = strstr(line, " (discriminator");
        fprintf(stderr, "    #%d %.*s:0\n", index, remark ? (int)(remark - line) : LONGEST_PATH, line);
        line = next;
    }
}

static _Noreturn void stop(const void *exact) {
    if (!is_worker) {
        print_stack(exact);
    }
    fflush(stderr);
    kept.TerminateProcess(GetCurrentProcess(), 1);
    __builtin_unreachable();
}

static int bits_of(const struct type *type) { return 1 << (type->width_and_sign >> 1); }

// A value that is wider than a pointer comes by its address.
static long long value_of(const struct type *type, uintptr_t value) {
    int spare = 64 - bits_of(type);
    if (bits_of(type) > 8 * (int)sizeof value) {
        return *(const long long *)value;
    }
    unsigned long long raised = (unsigned long long)value << spare;
    return type->width_and_sign & 1 ? (long long)raised >> spare : (long long)(raised >> spare);
}

// If the run is to go on after a wrong number, each place is reported only once.
static void report(struct place *place, int may_go_on, const char *format, ...) {
    if (place->column == UINT32_MAX) {
        return;
    }
    va_list values;
    va_start(values, format);
    fprintf(stderr, "%s:%u:%u: runtime error: ", place->file, place->line, place->column);
    vfprintf(stderr, format, values);
    fputs("\n", stderr);
    va_end(values);
    if (!may_go_on || !has_option("halt_on_error=0")) {
        stop(NULL);
    }
    fflush(stderr);
    place->column = UINT32_MAX;
}

#define OVERFLOW_OF(verb, sign)                                                                    \
    void __ubsan_handle_##verb##_overflow(struct check *check, uintptr_t left, uintptr_t right) {  \
        const struct type *type = check->types[0];                                                 \
        report(&check->place, 1,                                                                   \
               "signed integer overflow: %lld " sign " %lld cannot be represented in type %s",     \
               value_of(type, left), value_of(type, right), type->name);                           \
    }

OVERFLOW_OF(add, "+")
OVERFLOW_OF(sub, "-")
OVERFLOW_OF(mul, "*")

void __ubsan_handle_negate_overflow(struct check *check, uintptr_t value) {
    report(&check->place, 1, "negation of %lld cannot be represented in type %s",
           value_of(check->types[0], value), check->types[0]->name);
}

void __ubsan_handle_divrem_overflow(struct check *check, uintptr_t left, uintptr_t right) {
    const struct type *type = check->types[0];
    report(&check->place, 0,
           value_of(type, right) ? "division of %lld by -1 cannot be represented in type %s"
                                 : "division by zero",
           value_of(type, left), type->name);
}

// Only the distance is checked: `1 << 31` works on every judge.
void __ubsan_handle_shift_out_of_bounds(struct check *check, uintptr_t left, uintptr_t right) {
    (void)left;
    long long distance = value_of(check->types[1], right);
    if (distance < 0) {
        report(&check->place, 1, "shift exponent %lld is negative", distance);
    } else if (distance >= bits_of(check->types[0])) {
        report(&check->place, 1, "shift exponent %lld is too large for %d-bit type %s", distance,
               bits_of(check->types[0]), check->types[0]->name);
    }
}

void __ubsan_handle_out_of_bounds(struct check *check, uintptr_t index) {
    report(&check->place, 0, "index %lld out of bounds for type %s",
           value_of(check->types[1], index), check->types[0]->name);
}

void __ubsan_handle_load_invalid_value(struct check *check, uintptr_t value) {
    report(&check->place, 0, "load of value %u, which is not a valid value for type %s",
           (unsigned)value, check->types[0]->name);
}

void __ubsan_handle_missing_return(struct place *place) {
    report(place, 0, "execution reached the end of a value-returning function");
}

static LONG CALLBACK on_crash(EXCEPTION_POINTERS *pointers) {
    const EXCEPTION_RECORD *record = pointers->ExceptionRecord;
    switch (record->ExceptionCode) {
    case EXCEPTION_ACCESS_VIOLATION:
        fprintf(stderr, "ERROR: crosscheck: SEGV on address 0x%llx\n",
                (unsigned long long)record->ExceptionInformation[1]);
        break;
    case EXCEPTION_STACK_OVERFLOW:
        fputs("ERROR: crosscheck: stack-overflow\n", stderr);
        break;
    case EXCEPTION_ILLEGAL_INSTRUCTION:
        fputs("ERROR: crosscheck: ILL\n", stderr);
        break;
    default:
        return EXCEPTION_CONTINUE_SEARCH;
    }
    stop(record->ExceptionAddress);
}

static void on_abort(int number) {
    (void)number;
    fputs("\nERROR: crosscheck: ABRT\n", stderr);
    stop(NULL);
}

static void prepare_checks(void) {
    is_worker = getenv("CROSSCHECK_WORKER") != NULL;
    // The report of a full stack needs some stack too.
    SetThreadStackGuarantee(&(ULONG){256 << 10});
    AddVectoredExceptionHandler(0, on_crash);
    signal(SIGABRT, on_abort);
}
