/* Places a file made by the build inside the program, as a constant array with a NUL after it.
 * SYMBOL_end is that NUL. */
#ifndef VF_BASE_EMBED_H
#define VF_BASE_EMBED_H

#define VF_EMBED(symbol, path)                                                                     \
    __asm__(".pushsection .rodata\n.balign 16\n" #symbol ":\n.incbin \"" path "\"\n" #symbol       \
            "_end:\n.byte 0\n.popsection");                                                        \
    extern const char(symbol)[] __attribute__((visibility("hidden"))),                             \
        (symbol##_end)[] __attribute__((visibility("hidden")))

#endif
