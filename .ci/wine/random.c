// Wine 8 lacks the `bcryptprimitives.dll` that Rust's standard library takes random bytes from.

#include <windows.h>

BOOLEAN WINAPI SystemFunction036(void *bytes, ULONG size);

__declspec(dllexport) BOOL WINAPI ProcessPrng(void *bytes, SIZE_T size) {
    return SystemFunction036(bytes, (ULONG)size);
}
