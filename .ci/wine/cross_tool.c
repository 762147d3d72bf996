// Lets a program under wine use a recent MinGW, which is to be had only as a cross compiler.
// Under the name `g++.exe`, this runs the Linux program `x86_64-w64-mingw32-g++-posix`.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static char *(*unix_path)(const wchar_t *);

static char *for_unix(const wchar_t *word) {
    if (word[0] && word[1] == ':') {
        return unix_path(word);
    }
    int size = WideCharToMultiByte(CP_UTF8, 0, word, -1, NULL, 0, NULL, NULL);
    char *text = malloc((size_t)size);
    WideCharToMultiByte(CP_UTF8, 0, word, -1, text, size, NULL, NULL);
    return text;
}

int wmain(int count, wchar_t **words) {
    unix_path = (void *)GetProcAddress(GetModuleHandleA("kernel32"), "wine_get_unix_file_name");
    int (WINAPI *spawn)(char **, int) =
        (void *)GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp");
    wchar_t own[MAX_PATH], folder[MAX_PATH], log[MAX_PATH];
    GetModuleFileNameW(NULL, own, MAX_PATH);
    *wcsrchr(own, '.') = '\0';
    char tool[MAX_PATH], *name = for_unix(wcsrchr(own, '\\') + 1);
    snprintf(tool, sizeof tool, "x86_64-w64-mingw32-%s%s", name, name[0] == 'g' ? "-posix" : "");
    // A Linux program does not get our streams, so what it prints goes through a file.
    GetTempPathW(MAX_PATH, folder);
    GetTempFileNameW(folder, L"log", 0, log);
    char **command = calloc((size_t)count + 5, sizeof *command);
    char *start[] = {"/bin/sh", "-c", "TMPDIR=/tmp \"$@\" >\"$0\" 2>&1", unix_path(log), tool};
    memcpy(command, start, sizeof start);
    for (int index = 1; index < count; index++) {
        command[index + 4] = for_unix(words[index]);
    }
    int status = spawn(command, TRUE);
    FILE *printed = _wfopen(log, L"rb");
    for (int byte; (byte = getc(printed)) != EOF;) {
        putchar(byte);
    }
    fclose(printed);
    _wremove(log);
    return status;
}
