// The program's own file, as Windows has loaded it.

#pragma once

#include <stdint.h>
#include <windows.h>

extern unsigned char __ImageBase[];

// The compiler must not take the size of the image from that declaration.
static unsigned char *image_start(void) {
    unsigned char *start = __ImageBase;
    __asm__("" : "+r"(start));
    return start;
}

#define IMAGE image_start()

static const IMAGE_NT_HEADERS *image_header(void) {
    return (const void *)(IMAGE + ((const IMAGE_DOS_HEADER *)IMAGE)->e_lfanew);
}

// How far it lies from the addresses that its file has. The loaded header no longer tells.
__attribute__((unused)) static uintptr_t find_shift_of_image(void) {
    wchar_t path[1024];
    GetModuleFileNameW(NULL, path, sizeof path / sizeof *path);
    HANDLE file = CreateFileW(path, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    IMAGE_NT_HEADERS header = *image_header();
    OVERLAPPED place = {.Offset = (DWORD)((const unsigned char *)image_header() - IMAGE)};
    DWORD got;
    ReadFile(file, &header, sizeof header, &got, &place);
    CloseHandle(file);
    return (uintptr_t)IMAGE - (uintptr_t)header.OptionalHeader.ImageBase;
}
