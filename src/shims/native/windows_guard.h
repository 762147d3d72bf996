// Steps down at the first call of a library function whose effect the worker could not undo.
//
// On Windows the C library is a DLL, so its state is no part of the snapshot. But the program
// reaches it, and the system, only through its table of imports. Each entry there stays if it is
// harmless, leads to a replacement, or else leads into memory that cannot be run.

#pragma once

#include "batch.h"
#include "windows_image.h"
#include "windows_snapshot.h"

enum { MOST_IMPORTS = 4096 };

// These keep no state, or only that of the standard streams, `rand` and `errno`, which is reset.
// A `*` stands for any ending. Without a way to open a file, a stream is a standard one.
static const char HARMLESS[] =
    " mem* strcat strchr strcmp strcoll strcpy strcspn strerror strftime strlen strncat strncmp"
    " strncpy strnlen strpbrk strrchr strspn strstr strto* strxfrm _stricmp _strnicmp _strrev"
    " _strlwr _strupr _strto* wcs* mbrlen mbrtowc mbsrtowcs wcrtomb btowc wctob wctype is* _isctype"
    " to* atoi atol atoll atof _atoi64 itoa _itoa _ltoa _ultoa _i64toa qsort bsearch abs labs llabs"
    " _abs64 div ldiv lldiv rand srand getenv localeconv ___* __pctype_func __p___* _errno __doserrno"
    " acos* asin* atan* cbrt* ceil* cos* erf* exp* fabs* floor* fma* fmin* fmod* frexp* hypot* _hypot*"
    " ldexp* lgamma* llrint* llround* log* lrint* lround* modf* nearbyint* nextafter* pow* remainder*"
    " rint* round* sin* sqrt* tan* tgamma* trunc* _isnan _finite fegetround"
    " __iob_func __acrt_iob_func __stdio_common_* _lock _unlock _lock_file _unlock_file"
    " printf fprintf sprintf _snprintf vprintf vfprintf vsprintf _vsnprintf _vscprintf _scprintf"
    " scanf fscanf sscanf getc getchar fgetc fgets gets ungetc putc putchar puts fputc fputs fwrite"
    " getwc putwc fputwc ungetwc _getchar_nolock _getc_nolock _fgetc_nolock _putchar_nolock"
    " _putc_nolock _fputc_nolock _fwrite_nolock _filbuf _flsbuf fflush feof ferror clearerr rewind"
    " _fileno _write _isatty _fstat* _filelength* _lseek* fseek _fseeki64 ftell _ftelli64 fgetpos"
    " fsetpos time _time64 abort _assert _wassert _setjmp __intrinsic_setjmp* longjmp"
    " __C_specific_handler RaiseException RtlCaptureContext RtlLookupFunctionEntry RtlUnwindEx"
    " RtlVirtualUnwind RtlPcToFileHeader GetLastError SetLastError GetCurrent* GetThreadPriority"
    " GetSystemTime* GetTickCount* QueryPerformance* InitializeCriticalSection DeleteCriticalSection"
    " EnterCriticalSection TryEnterCriticalSection LeaveCriticalSection TlsGetValue TlsSetValue"
    " InitializeConditionVariable WakeConditionVariable WakeAllConditionVariable"
    " SetEvent ResetEvent ReleaseSemaphore WaitForSingleObject Sleep IsDebuggerPresent"
    " IsDBCSLeadByteEx MultiByteToWideChar WideCharToMultiByte VirtualQuery GetModuleHandle* ";

struct replacement {
    const char *name;
    void *function;
};

struct guard {
    // Entry number i leads to byte i of this.
    unsigned char *closed;
    const char *names[MOST_IMPORTS];
};

static int is_harmless(const char *name) {
    for (const char *word = HARMLESS + 1; *word; word = strchr(word, ' ') + 1) {
        size_t size = strcspn(word, "* ");
        if (strncmp(word, name, size) == 0 && (word[size] == '*' || !name[size])) {
            return 1;
        }
    }
    return 0;
}

// Variables are imported too.
static int is_function(const void *address) {
    MEMORY_BASIC_INFORMATION found;
    DWORD runs = PAGE_EXECUTE | PAGE_EXECUTE_READ | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY;
    return VirtualQuery(address, &found, sizeof found) && found.Protect & runs;
}

// The list of replacements ends with an empty one.
static void raise_guard(struct guard *guard, const struct replacement *replacements) {
    guard->closed = kept.VirtualAlloc(NULL, MOST_IMPORTS, MEM_RESERVE, PAGE_NOACCESS);
    DWORD table = image_header()->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    size_t count = 0;
    for (const IMAGE_IMPORT_DESCRIPTOR *dll = (void *)(IMAGE + table); dll->Name; dll++) {
        const IMAGE_THUNK_DATA *listed = (void *)(IMAGE + dll->OriginalFirstThunk);
        for (void **entry = (void *)(IMAGE + dll->FirstThunk); *entry; entry++, listed++) {
            if (!guard->closed || !dll->OriginalFirstThunk || count == MOST_IMPORTS ||
                IMAGE_SNAP_BY_ORDINAL(listed->u1.Ordinal)) {
                step_down("its imports cannot be watched");
            }
            const IMAGE_IMPORT_BY_NAME *by_name = (void *)(IMAGE + listed->u1.AddressOfData);
            const char *name = (const char *)by_name->Name;
            const struct replacement *own = replacements;
            while (own->name && strcmp(own->name, name) != 0) {
                own++;
            }
            if (own->name || (!is_harmless(name) && is_function(*entry))) {
                protect(entry, sizeof *entry, PAGE_READWRITE);
                *entry = own->name ? own->function : guard->closed + count;
                guard->names[count++] = name;
            }
        }
    }
}

// Steps down if the program tried to run this address through a closed entry.
static void check_call(const struct guard *guard, const unsigned char *address) {
    if (address >= guard->closed && address < guard->closed + MOST_IMPORTS) {
        const char *name = guard->names[address - guard->closed];
        if (strstr(name, "open")) {
            step_down("it opens files");
        } else if (strstr(name, "thread") || strstr(name, "Thread")) {
            step_down("it starts threads");
        }
        say("down it calls ", name);
        leave();
    }
}
