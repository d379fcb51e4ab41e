// The image that the examples and the trials share.
#pragma once

// Defines the text of a job's parameters, with the JPEG that farmland.mjs draws built in as its image.
// `rest` is quoted for the assembler.
#define FARMLAND_PARAMS(name, rest)                                                                          \
    __asm__(".pushsection .rodata\n.global " #name "\n.hidden " #name "\n" #name ":\n"                       \
            ".ascii \"{\\\"image\\\": \\\"data:image/jpeg;base64,\"\n"                                       \
            ".incbin \"api/types/segment/farmland.base64\"\n.ascii \"\\\", \"\n.asciz " #rest                \
            "\n.popsection");                                                                                \
    extern const char name[] // NOLINT(bugprone-macro-parentheses): it is being declared
