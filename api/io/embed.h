// Builds a text file into the program. The compiler does not know that the object depends on that
// file, so the Makefile must say so.
#pragma once

// Defines `const char name[]`, which ends with a NUL. `path` is relative to the project's root.
#define EMBED_TEXT(name, path)                                                                               \
    __asm__(".pushsection .rodata\n.global " #name "\n.hidden " #name "\n" #name ":\n.incbin \"" path        \
            "\"\n.byte 0\n.popsection");                                                                     \
    extern const char name[] // NOLINT(bugprone-macro-parentheses): it is being declared
